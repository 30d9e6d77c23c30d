// What `/copy` means.
import { Lexer, type MarkedToken, type Token } from "marked";
import { amounts } from "../messages/common/amounts.ts";
import { copyTexts as texts } from "../messages/common/copy.ts";
import type { SessionView } from "../view/session.ts";
import { OrcaError } from "../wire/errors.ts";

const MAX_SEARCHED_REPLIES = 20;

type View = Pick<SessionView<unknown>, "loadAll"> & {
  transcript: Pick<SessionView<unknown>["transcript"], "items">;
};

export interface CodeBlock {
  language?: string;
  code: string;
}

export function codeBlocks(source: string): CodeBlock[] {
  const find = (tokens: Token[]): CodeBlock[] =>
    (tokens as MarkedToken[]).flatMap((token) => {
      if (token.type === "code")
        return [{ language: token.lang?.split(/\s/, 1)[0], code: token.text }];
      if (token.type === "list") return token.items.flatMap((item) => find(item.tokens));
      return token.type === "blockquote" ? find(token.tokens) : [];
    });
  return find(Lexer.lex(source));
}

export const summaryOfBlock = ({ code, language }: CodeBlock) => ({
  label: code.trim().split("\n", 1)[0] ?? "",
  detail: `${language || texts.plainText()} · ${amounts.lines({ count: code.split("\n").length })}`,
});

/** The latest first. */
const repliesOf = ({ transcript }: View): string[] =>
  transcript.items.flatMap((item) => (item.kind === "reply" ? [item.text] : [])).reverse();

/** `pick` is asked when there are several code blocks. Undefined if the user backs out of that. */
export async function whatToCopy(
  session: View,
  argument: string,
  pick: (title: string, blocks: CodeBlock[]) => Promise<CodeBlock | undefined>,
): Promise<{ text: string; confirmation: string } | undefined> {
  if (argument === "code") {
    const blocks = repliesOf(session)
      .slice(0, MAX_SEARCHED_REPLIES)
      .flatMap((reply) => codeBlocks(reply).reverse());
    if (blocks.length === 0) throw new OrcaError(texts.noCodeBlock());
    const picked = blocks.length === 1 ? blocks[0] : await pick(texts.copyCodeTitle(), blocks);
    return picked && { text: picked.code, confirmation: texts.copiedCode() };
  }
  if (!/^([1-9]\d*)?$/.test(argument)) throw new OrcaError(texts.copyUsage());
  const back = Number(argument || 1);
  if (repliesOf(session).length < back) await session.loadAll();
  const replies = repliesOf(session);
  const text = replies[back - 1];
  if (text !== undefined) return { text, confirmation: texts.copiedReply() };
  throw new OrcaError(
    replies.length === 0 ? texts.noReply() : texts.earliestReply({ number: replies.length }),
  );
}
