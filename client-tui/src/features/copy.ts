import { OrcaError, plural } from "#protocol";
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
  if (blocks.length === 0) throw new OrcaError("The recent replies hold no code block.");
  const picked =
    blocks.length === 1
      ? blocks[0]
      : await pick(context.app, {
          title: "Copy a code block",
          items: () => blocks,
          row: (block) => ({
            id: String(blocks.indexOf(block)),
            label: block.code.trim().split("\n", 1)[0] ?? "",
            detail: `${block.language || "text"} · ${plural(block.code.split("\n").length, "line")}`,
          }),
          preview: ({ code, language }) =>
            highlighter.lines(code.split("\n", 12).join("\n"), language),
          pickLabel: "copy",
        });
  if (picked) context.app.copy(picked.code, "the code block");
}

async function copyReply(context: Context, argument: string): Promise<void> {
  if (argument === "code") return copyCode(context);
  if (!/^([1-9]\d*)?$/.test(argument))
    throw new OrcaError("Usage: /copy [N] for the Nth latest reply, or /copy code");
  const back = Number(argument || 1);
  if (repliesOf(context).length < back) await context.session.loadAll();
  const replies = repliesOf(context);
  const reply = replies[back - 1];
  if (reply === undefined)
    throw new OrcaError(
      replies.length === 0
        ? "There is no reply to copy yet."
        : `The earliest reply is number ${replies.length}.`,
    );
  context.app.copy(reply, "the reply");
}

export const copy: Extension = {
  commands: { copy: copyReply },
};
