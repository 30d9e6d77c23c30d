import { keyHints } from "#protocol/messages/tui/key-hints";
import type { App } from "../app/extension.ts";
import type { Line } from "../text/styled.ts";
import { type Hint, openFor, sheet, stepOf } from "./panel.ts";
import { WHEEL_ROWS } from "./scroller.ts";

export interface ConversationOptions {
  sessionId: string;
  title: string;
  /** Above the transcript. */
  head(width: number): Line[];
  /** The keys that apply now. Returning `"close"` closes the panel. */
  keys(): { key: string; label: string; run(): unknown }[];
}

/** Shows another session's transcript, live, until the user closes it. */
export async function showConversation(app: App, options: ConversationOptions): Promise<void> {
  const session = await app.follow(options.sessionId);
  const { viewport } = session;
  await openFor(app, (finish) => ({
    fullScreen: true,
    render(size) {
      const hints: Hint[] = [
        ...options.keys().map(({ key, label }): Hint => [key, label]),
        ["↑↓", keyHints.scroll()],
        ["ctrl+o", keyHints.expand()],
        ["esc", keyHints.back()],
      ];
      return sheet(
        size,
        { title: options.title, hints, fillsHeight: true },
        ({ width, height }) => {
          const head = options.head(width);
          const rows = viewport.rows({ width, height: Math.max(1, height - head.length) });
          if (session.needsEarlier) app.attempt(() => session.loadEarlier());
          return [...head, ...rows];
        },
      );
    },
    onKey(key) {
      const action = options.keys().find((each) => each.key === key.name);
      const rows = stepOf(key) ?? { wheelup: -WHEEL_ROWS, wheeldown: WHEEL_ROWS }[key.name];
      if (action) app.attempt(async () => (await action.run()) === "close" && finish());
      else if (key.name === "escape") finish();
      else if (key.name === "ctrl+o") viewport.setAllExpanded();
      else if (key.name === "end") viewport.follow();
      else if (rows) viewport.scroll(rows);
      else if (key.name.startsWith("page")) viewport.scrollPages(key.name === "pageup" ? -1 : 1);
    },
    onClose: () => session.close(),
  }));
}
