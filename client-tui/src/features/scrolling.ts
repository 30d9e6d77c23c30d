import { commandDescriptions } from "#protocol/messages/common/commands/description";
import { keyHelp } from "#protocol/messages/tui/key-help";
import type { Context, Extension } from "../app/extension.ts";
import { WHEEL_ROWS } from "../panels/scroller.ts";

const expandAll = ({ session }: Context) => session.viewport.setAllExpanded();

function clear({ app, session }: Context): void {
  session.viewport.clear();
  app.terminal.refresh();
}

async function toTop({ session }: Context): Promise<void> {
  await session.loadAll();
  session.viewport.reveal({ index: -1, row: 0 });
}

const follow = ({ session }: Context) => session.viewport.follow();

export const scrolling: Extension = {
  commands: { expand: expandAll, cls: clear },
  keys: [
    {
      keys: ["ctrl+o"],
      description: keyHelp.expandLatest,
      run: ({ session }) => session.viewport.expandLatest(),
    },
    {
      keys: ["ctrl+shift+o", "alt+o"],
      description: keyHelp.expandAll,
      run: expandAll,
    },
    {
      keys: ["pageup"],
      description: keyHelp.pageUp,
      run: ({ session }) => session.viewport.scrollPages(-1),
    },
    {
      keys: ["pagedown"],
      description: keyHelp.pageDown,
      run: ({ session }) => session.viewport.scrollPages(1),
    },
    {
      keys: ["shift+up", "wheelup"],
      description: keyHelp.scrollUp,
      run: ({ session }) => session.viewport.scroll(-WHEEL_ROWS),
    },
    {
      keys: ["shift+down", "wheeldown"],
      description: keyHelp.scrollDown,
      run: ({ session }) => session.viewport.scroll(WHEEL_ROWS),
    },
    { keys: ["ctrl+home"], description: keyHelp.toStart, run: toTop },
    {
      keys: ["end", "ctrl+end", "escape"],
      description: keyHelp.follow,
      when: ({ session }) => session.viewport.isScrolled,
      run: follow,
    },
    { keys: ["ctrl+l"], description: commandDescriptions.cls, run: clear },
  ],
};
