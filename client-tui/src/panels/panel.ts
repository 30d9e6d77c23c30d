import type { Size } from "../terminal/display.ts";
import type { Key } from "../terminal/keys.ts";
import {
  type Line,
  type Span,
  fit,
  indent,
  muted,
  packed,
  span,
  widthOf,
  wrap,
} from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

export type MaybePromise<Value> = Value | Promise<Value>;

/** Takes the composer's place, and every key, while it is open. Ctrl+C arrives as `escape`. */
export interface Panel {
  /** Hides the transcript too. */
  readonly fullScreen?: boolean;
  /** It also gets Ctrl+C and Ctrl+Z as they are. */
  readonly takesEveryKey?: boolean;
  /** At most `size.height` rows. */
  render(size: Size): Line[];
  onKey(key: Key): void;
  onClose?(): void;
}

/** What panels need of the app. */
export interface PanelHost {
  open(panel: Panel): void;
  close(panel: Panel): void;
  redraw(): void;
  /** Runs work in the background: a failure is shown to the user, and the screen is redrawn. */
  attempt(work: () => unknown): void;
}

/** Plain text to be wrapped, or rows laid out for a width. */
export type Content = string | ((width: number) => Line[]);
export const rowsOf = (content: Content | undefined, width: number): Line[] =>
  typeof content === "function" ? content(width) : content ? wrap([span(content)], width) : [];

export type Hint = [key: string, action: string];

/** `enter open · esc close`, on as many rows as it takes. */
export const hintRows = (hints: Hint[], width: number): Line[] =>
  packed(
    hints.map(([key, action]) => [span(key), muted(` ${action}`)]),
    width,
  );

export function rule(width: number, label: Line = [], color: Color = "faint"): Line {
  const dashes = (count: number): Span => span("─".repeat(Math.max(0, count)), { color });
  if (label.length === 0) return [dashes(width)];
  const start = [dashes(1), span(" "), ...fit(label, width - 4), span(" ")];
  return [...start, dashes(width - widthOf(start))];
}

export interface SheetOptions {
  title: string;
  hints: Hint[];
  tone?: Color;
  /** Pads the body, so that the hints are on the last row. */
  fillsHeight?: boolean;
}

/** The look of every panel: a titled rule, an indented body that gets the room left, and hints. */
export function sheet(size: Size, options: SheetOptions, body: (room: Size) => Line[]): Line[] {
  const { title, tone: color = "accent" } = options;
  const width = size.width - 4;
  const hints = hintRows(options.hints, width);
  const gap: Line[] = size.height >= 14 ? [[]] : [];
  const height = Math.max(1, size.height - 1 - hints.length - 2 * gap.length);
  const rows = body({ width, height }).slice(0, height);
  while (options.fillsHeight && rows.length < height) rows.push([]);
  return [
    rule(size.width, [span(title, { color, bold: true })], color),
    ...indent([...gap, ...rows, ...gap, ...hints]),
  ];
}

/** Opens a panel that ends with a value, or with undefined when it is closed without one. */
export function openFor<Value>(
  host: PanelHost,
  make: (finish: (value?: Value) => void) => Panel,
): Promise<Value | undefined> {
  return new Promise((resolve) => {
    const inner = make((value) => {
      resolve(value);
      host.close(panel);
    });
    const panel: Panel = {
      fullScreen: inner.fullScreen,
      takesEveryKey: inner.takesEveryKey,
      render: (size) => inner.render(size),
      onKey: (key) => inner.onKey(key),
      onClose() {
        inner.onClose?.();
        resolve(undefined);
      },
    };
    host.open(panel);
  });
}

/** How far a key moves a selection, if it does. */
export const stepOf = ({ name }: Key): number | undefined =>
  ({ up: -1, "ctrl+p": -1, down: 1, "ctrl+n": 1 })[name];
