import type { Answers, Question } from "#protocol";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/panels";
import type { Size } from "../terminal/display.ts";
import type { Key } from "../terminal/keys.ts";
import { type Line, bold, faint, hang, joined, muted, span, wrap } from "../text/styled.ts";
import { numberedIndex, numberedRows } from "./choice.ts";
import { Field } from "./field.ts";
import { type Hint, type Panel, sheet, stepOf } from "./panel.ts";
import { Scroller } from "./scroller.ts";

/** One question and what has been chosen so far. The row after its options is for the user's own words. */
class Page {
  selected = 0;
  answer: Answers[number] | undefined;
  readonly ticked = new Set<number>();
  readonly own = new Field({ placeholder: texts.ownAnswer() });
  readonly text = new Scroller((width) => wrap([bold(this.question.question)], width));
  readonly previews: Scroller[];

  constructor(readonly question: Question) {
    this.previews = question.options.map(
      ({ preview }) =>
        new Scroller(
          preview &&
            ((width) =>
              hang([faint("│ ")], wrap([span(preview)], width - 2, "anywhere"), [faint("│ ")])),
        ),
    );
  }

  get isTyping(): boolean {
    return this.selected === this.question.options.length;
  }

  /** What Enter would answer; undefined if that is nothing. */
  choice(): Answers[number] | undefined {
    const { options, multiSelect } = this.question;
    const own = this.own.text.trim();
    const current = this.isTyping ? own || undefined : options[this.selected]?.label;
    if (!multiSelect) return current;
    const labels = options.filter((_, index) => this.ticked.has(index)).map(({ label }) => label);
    if (own) labels.push(own);
    return labels.length > 0 ? labels : current && [current];
  }
}

/** One to four questions, a page each. Dismissing them gives an empty list. */
export class QuestionsPanel implements Panel {
  private readonly pages: Page[];
  private index = 0;

  constructor(
    questions: Question[],
    private readonly finish: (answers: Answers) => void,
  ) {
    this.pages = questions.map((question) => new Page(question));
  }

  render(size: Size): Line[] {
    const page = this.pages[this.index];
    if (!page) return [];
    const { header, options, multiSelect } = page.question;
    const hasSeveral = this.pages.length > 1;
    const hints: Hint[] = [
      ["enter", multiSelect ? keyHints.confirm() : keyHints.choose()],
      ["esc", keyHints.dismiss()],
    ];
    if (hasSeveral) hints.splice(1, 0, ["tab", keyHints.next()]);
    if (multiSelect) hints.unshift(["space", keyHints.tick()]);
    const title = hasSeveral
      ? texts.questionOf({ number: this.index + 1, count: this.pages.length })
      : header;
    return sheet(size, { title, hints }, ({ width, height }) => {
      // A long question scrolls, so that its choices stay in sight.
      const text = page.text.rows(width, Math.max(2, height - options.length - 6));
      const head = [...(hasSeveral ? [this.tabs()] : []), ...text, []];
      const box = (index: number) =>
        multiSelect ? (page.ticked.has(index) ? "[x] " : "[ ] ") : "";
      const choices = [
        ...options.map(({ label, description }, index) => ({
          label: box(index) + label,
          detail: description,
        })),
        { label: page.own.text && !page.isTyping ? page.own.text : texts.somethingElse() },
      ];
      const menu = numberedRows(choices, page.selected, {
        width,
        height: height - head.length - 3,
      });
      const room = Math.max(2, height - head.length - menu.length - 1);
      const preview = page.previews[page.selected]?.rows(width, room) ?? [];
      const below = page.isTyping
        ? page.own.rows(width, room, span("     "))
        : preview.length > 0
          ? [[], ...preview]
          : [];
      return [...head, ...menu, ...below];
    });
  }

  onKey(key: Key): void {
    const page = this.pages[this.index];
    if (!page || key.name === "escape") return this.finish([]);
    const count = page.question.options.length + 1;
    const step = stepOf(key);
    if (key.name === "enter") return this.answer(page);
    if (step) page.selected = (page.selected + step + count) % count;
    else if (page.isTyping && page.own.onKey(key)) return;
    else if (key.name === "tab" || key.name === "right") this.turn(1);
    else if (key.name === "left") this.turn(-1);
    else if (page.text.onKey(key)) page.previews[page.selected]?.onKey(key);
    else {
      const index =
        key.name === " " && page.question.multiSelect ? page.selected : numberedIndex(key, count);
      if (index === undefined) return;
      page.selected = index;
      if (page.isTyping) return;
      if (!page.question.multiSelect) this.answer(page);
      else if (!page.ticked.delete(index)) page.ticked.add(index);
    }
  }

  private tabs(): Line {
    const tabs = this.pages.map(({ question: { header }, answer }, index): Line => {
      const label = `${answer === undefined ? "○" : "✓"} ${header}`;
      return [index === this.index ? span(label, { color: "accent", bold: true }) : muted(label)];
    });
    return joined(tabs, span("  "));
  }

  private turn(step: number): void {
    this.index = (this.index + step + this.pages.length) % this.pages.length;
  }

  private answer(page: Page): void {
    page.answer = page.choice();
    if (page.answer === undefined) return;
    const open = this.pages.findIndex(({ answer }) => answer === undefined);
    if (open >= 0) this.index = open;
    else this.finish(this.pages.map(({ answer = "" }) => answer));
  }
}
