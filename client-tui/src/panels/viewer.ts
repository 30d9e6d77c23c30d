import { keyHints } from "#protocol/messages/tui/key-hints";
import { type Content, type Hint, type PanelHost, openFor, sheet, stepOf } from "./panel.ts";
import { Scroller } from "./scroller.ts";

const FAR = 1e9;

export interface ViewerOptions {
  title: string;
  /** For a diff: `(width) => diffLines(diff, width)`. For Markdown: `markdown`. */
  content: Content;
  fullScreen?: boolean;
  /** Returning `"close"` closes the viewer. */
  keys?: { key: string; label: string; run(): unknown }[];
  /** For live content: call `show` with each new version. Returns the function that stops. */
  watch?(show: (content: Content) => void): () => void;
}

/** Shows text that scrolls, until the user closes it. */
export async function view(host: PanelHost, options: ViewerOptions): Promise<void> {
  const { title, fullScreen, keys = [] } = options;
  const scroller = new Scroller(options.content);
  const hints: Hint[] = [
    ["↑↓", keyHints.scroll()],
    ...keys.map(({ key, label }): Hint => [key, label]),
    ["esc", keyHints.close()],
  ];
  await openFor(host, (finish) => ({
    fullScreen,
    render: (size) =>
      sheet(size, { title, hints, fillsHeight: fullScreen }, (room) =>
        scroller.rows(room.width, room.height),
      ),
    onKey(key) {
      const action = keys.find((each) => each.key === key.name);
      if (action) host.attempt(async () => (await action.run()) === "close" && finish());
      else if (["escape", "enter", "q"].includes(key.name)) finish();
      else if (!scroller.onKey(key.name === " " ? { name: "pagedown" } : key)) {
        scroller.scroll(stepOf(key) ?? { k: -1, j: 1, home: -FAR, end: FAR }[key.name] ?? 0);
      }
    },
    onClose: options.watch?.((content) => {
      scroller.replace(content);
      host.redraw();
    }),
  }));
}
