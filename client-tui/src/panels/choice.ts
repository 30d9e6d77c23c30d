import type { Choice as PlainChoice, Choosing } from "#protocol";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Size } from "../terminal/display.ts";
import type { Key } from "../terminal/keys.ts";
import { type Line, accent, hang, indent, muted, pad, span, wrap } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";
import { textWidth } from "../text/width.ts";
import {
  type Content,
  type Hint,
  type Panel,
  type PanelHost,
  openFor,
  sheet,
  stepOf,
} from "./panel.ts";
import { Scroller } from "./scroller.ts";

export interface Choice<Value> extends PlainChoice<Value> {
  /** Chooses it, as its number does. */
  key?: string;
}

export interface ChoiceOptions<Value> extends Omit<Choosing<Value>, "tone" | "body"> {
  tone?: Color;
  /** Above the choices. It scrolls when it is long. */
  body?: Content;
  choices: Choice<Value>[];
  hints?: Hint[];
}

/** Numbered rows. Details go beside the labels if they fit, else under all or just the selected one. */
export function numberedRows(
  choices: { label: string; detail?: string }[],
  selected: number,
  { width, height }: Size,
): Line[] {
  const column = Math.max(
    ...choices.map(({ label, detail }) => (detail ? textWidth(label) + 3 : 0)),
  );
  const fitsBeside = choices.every(({ detail = "" }) => 5 + column + textWidth(detail) <= width);
  const layOut = (showsAllDetails: boolean) =>
    choices.flatMap(({ label, detail }, index) => {
      const isSelected = index === selected;
      const mark = isSelected ? accent(`› ${index + 1}. `) : muted(`  ${index + 1}. `);
      const name = [span(label, isSelected ? { color: "accent", bold: true } : {})];
      if (detail && fitsBeside) return [[mark, ...pad(name, column), muted(detail)]];
      const below =
        detail && (showsAllDetails || isSelected) ? wrap([muted(detail)], width - 5) : [];
      return [...hang([mark], wrap(name, width - 5)), ...indent(below, 5)];
    });
  const full = layOut(true);
  return full.length <= height ? full : layOut(false);
}

/** The index that a digit key names, if there is such a row. */
export const numberedIndex = ({ name }: Key, count: number): number | undefined =>
  /^[1-9]$/.test(name) && Number(name) <= count ? Number(name) - 1 : undefined;

export class ChoicePanel<Value> implements Panel {
  private selected: number;
  private readonly body: Scroller;

  constructor(
    private readonly options: ChoiceOptions<Value>,
    private readonly finish: (value?: Value) => void,
  ) {
    this.selected = Math.max(
      0,
      options.choices.findIndex(({ value }) => value === options.initial),
    );
    this.body = new Scroller(options.body);
  }

  render(size: Size): Line[] {
    const {
      title,
      tone,
      choices,
      cancelLabel = keyHints.cancel(),
      hints: extra = [],
    } = this.options;
    const hints: Hint[] = [["enter", keyHints.choose()], ...extra, ["esc", cancelLabel]];
    return sheet(size, { title, tone, hints }, ({ width, height }) => {
      const menu = numberedRows(choices, this.selected, { width, height: height - 4 });
      const body = this.body.rows(width, Math.max(2, height - menu.length - 1));
      return [...body, ...(body.length > 0 ? [[]] : []), ...menu];
    });
  }

  onKey(key: Key): void {
    const { choices } = this.options;
    const index = key.name === "enter" ? this.selected : numberedIndex(key, choices.length);
    const choice = choices.find((each, at) => at === index || each.key === key.name);
    if (choice) this.finish(choice.value);
    else if (key.name === "escape") this.finish();
    else if (!this.body.onKey(key)) {
      this.selected = (this.selected + (stepOf(key) ?? 0) + choices.length) % choices.length;
    }
  }
}

/** Asks for one of up to nine choices. Resolves to undefined if the user cancels. */
export const choose = <Value>(
  host: PanelHost,
  options: ChoiceOptions<Value>,
): Promise<Value | undefined> => openFor<Value>(host, (finish) => new ChoicePanel(options, finish));
