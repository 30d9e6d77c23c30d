import { keyHints } from "#protocol/messages/tui/key-hints";
import { Field } from "./field.ts";
import { type Content, type Hint, type PanelHost, openFor, rowsOf, sheet } from "./panel.ts";

export interface PromptOptions {
  title: string;
  body?: Content;
  initial?: string;
  placeholder?: string;
  /** Shown as dots. */
  isSecret?: boolean;
  /** What Esc does, for its hint. */
  cancelLabel?: string;
  /** Closes it unanswered, when the answer has come another way. */
  signal?: AbortSignal;
}

/** Asks for a line of text. Resolves to undefined if the user cancels. */
export function ask(host: PanelHost, options: PromptOptions): Promise<string | undefined> {
  const field = new Field(options);
  const hints: Hint[] = [
    ["enter", keyHints.confirm()],
    ["esc", options.cancelLabel ?? keyHints.cancel()],
  ];
  return openFor<string>(host, (finish) => {
    options.signal?.addEventListener("abort", () => finish());
    return {
      render: (size) =>
        sheet(size, { title: options.title, hints }, ({ width, height }) => {
          const input = field.rows(width, 3);
          const body = rowsOf(options.body, width).slice(0, Math.max(0, height - input.length - 1));
          return [...body, ...(body.length > 0 ? [[]] : []), ...input];
        }),
      onKey(key) {
        if (key.name === "escape") finish();
        else if (key.name === "enter") finish(field.text.trim());
        else field.onKey(key);
      },
    };
  });
}
