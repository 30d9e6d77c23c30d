import { summaryOfBlock, whatToCopy } from "#protocol/actions/copy";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { highlighter } from "../text/highlight.ts";

async function copyReply({ app, session }: Context, argument: string): Promise<void> {
  const found = await whatToCopy(session, argument, (title, blocks) =>
    pick(app, {
      title,
      items: () => blocks,
      row: (block) => ({ id: String(blocks.indexOf(block)), ...summaryOfBlock(block) }),
      preview: ({ code, language }) => highlighter.lines(code.split("\n", 12).join("\n"), language),
      pickLabel: keyHints.copy(),
    }),
  );
  if (found) app.copy(found.text, found.confirmation);
}

export const copy: Extension = {
  commands: { copy: copyReply },
};
