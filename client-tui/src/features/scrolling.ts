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
      description: "Expand the latest folded output, or fold it again",
      run: ({ session }) => session.viewport.expandLatest(),
    },
    {
      keys: ["ctrl+shift+o", "alt+o"],
      description: "Expand or fold everything (also alt+o)",
      run: expandAll,
    },
    {
      keys: ["pageup"],
      description: "Scroll back a page",
      run: ({ session }) => session.viewport.scrollPages(-1),
    },
    {
      keys: ["pagedown"],
      description: "Scroll on a page",
      run: ({ session }) => session.viewport.scrollPages(1),
    },
    {
      keys: ["shift+up", "wheelup"],
      description: "Scroll back, as the wheel does",
      run: ({ session }) => session.viewport.scroll(-WHEEL_ROWS),
    },
    {
      keys: ["shift+down", "wheeldown"],
      description: "Scroll on",
      run: ({ session }) => session.viewport.scroll(WHEEL_ROWS),
    },
    { keys: ["ctrl+home"], description: "Go to the start of the conversation", run: toTop },
    {
      keys: ["end", "ctrl+end", "escape"],
      description: "Follow the end again",
      when: ({ session }) => session.viewport.isScrolled,
      run: follow,
    },
    { keys: ["ctrl+l"], description: "Clear the screen, and keep the conversation", run: clear },
  ],
};
