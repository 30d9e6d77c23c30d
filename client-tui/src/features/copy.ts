import { OrcaError } from "#protocol";
import { amounts } from "#protocol/messages/common/amounts";
import { texts } from "#protocol/messages/tui/composer";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { highlighter } from "../text/highlight.ts";
import { codeBlocks } from "../text/markdown.ts";

/** The latest first. */
const repliesOf = ({ session }: Context): string[] =>
  session.transcript.items.flatMap((item) => (item.kind === "reply" ? [item.text] : [])).reverse();

async function copyCode(context: Context): Promise<void> {
  const blocks = repliesOf(context)
    .slice(0, 20)
    .flatMap((reply) => codeBlocks(reply).reverse());
  if (blocks.length === 0) throw new OrcaError(texts.noCodeBlock());
  const picked =
    blocks.length === 1
      ? blocks[0]
      : await pick(context.app, {
          title: texts.copyCodeTitle(),
          items: () => blocks,
          row: (block) => ({
            id: String(blocks.indexOf(block)),
            label: block.code.trim().split("\n", 1)[0] ?? "",
            detail: `${block.language || texts.plainText()} · ${amounts.lines({ count: block.code.split("\n").length })}`,
          }),
          preview: ({ code, language }) =>
            highlighter.lines(code.split("\n", 12).join("\n"), language),
          pickLabel: keyHints.copy(),
        });
  if (picked) context.app.copy(picked.code, texts.copiedCode());
}

async function copyReply(context: Context, argument: string): Promise<void> {
  if (argument === "code") return copyCode(context);
  if (!/^([1-9]\d*)?$/.test(argument)) throw new OrcaError(texts.copyUsage());
  const back = Number(argument || 1);
  if (repliesOf(context).length < back) await context.session.loadAll();
  const replies = repliesOf(context);
  const reply = replies[back - 1];
  if (reply === undefined)
    throw new OrcaError(
      replies.length === 0 ? texts.noReply() : texts.earliestReply({ number: replies.length }),
    );
  context.app.copy(reply, texts.copiedReply());
}

export const copy: Extension = {
  commands: { copy: copyReply },
};
