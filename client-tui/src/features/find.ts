import { literalRegExp, sourceOf } from "#protocol";
import { commandDescriptions } from "#protocol/messages/common/commands/description";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/panels";
import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
import { Field } from "../panels/field.ts";
import { type Hint, hintRows, openFor, rule, stepOf } from "../panels/panel.ts";
import { type Line, indent, restyleRange, span, spread, textOf } from "../text/styled.ts";
import type { Position } from "../transcript/viewport.ts";

const hints = (): Hint[] => [
  ["enter ↑", keyHints.earlier()],
  ["↓", keyHints.later()],
  ["esc", keyHints.close()],
];

class Search {
  current: Position | undefined;
  private pattern: RegExp | undefined;

  constructor(private readonly session: OpenSession) {}

  /** Shows the latest match. */
  start(query: string): void {
    this.pattern = query ? new RegExp(literalRegExp(query), "gi") : undefined;
    this.current = undefined;
    this.step(-1);
  }

  /** Shows the next match in a direction, going round at the ends. */
  step(direction: number): void {
    const { length } = this.session.transcript.items;
    const from = this.current ?? { index: length - 1, row: Infinity };
    for (let distance = 0; distance <= length; distance++) {
      const index = (from.index + direction * distance + length) % length;
      const rows = this.matchingRows(index).filter(
        (row) => distance > 0 || (row - from.row) * direction > 0,
      );
      const row = rows.at(direction > 0 ? 0 : -1);
      if (row === undefined) continue;
      this.current = { index, row };
      return this.session.viewport.reveal(this.current);
    }
  }

  mark = (line: Line, { index, row }: Position): Line => {
    const isCurrent = index === this.current?.index && row === this.current.row;
    return [...(this.pattern ? textOf(line).matchAll(this.pattern) : [])].reduce(
      (marked, match) =>
        restyleRange(marked, match.index, match.index + match[0].length, {
          inverse: true,
          bold: isCurrent,
          color: isCurrent ? "warning" : "muted",
        }),
      line,
    );
  };

  private matchingRows(index: number): number[] {
    const {
      pattern,
      session: { transcript, viewport },
    } = this;
    const item = transcript.items[index];
    const source = item && sourceOf(item);
    if (!item || !pattern || source?.search(pattern) === -1) return [];
    const inRows = () =>
      viewport
        .rowsAt(index)
        .flatMap((line, row) => (textOf(line).search(pattern) >= 0 ? [row] : []));
    if (source === undefined || inRows().length > 0) return inRows();
    viewport.expand(item);
    // A match that is wrapped over two rows is in neither.
    return inRows().length > 0 ? inRows() : [1];
  }
}

async function openFind({ app, session }: Context, initial = ""): Promise<void> {
  const field = new Field({ initial, placeholder: texts.findPlaceholder() });
  const search = new Search(session);
  session.viewport.mark = search.mark;
  search.start(initial);
  app.attempt(async () => {
    const wasWhole = session.transcript.earlierSeq === undefined;
    await session.loadAll();
    if (!wasWhole && session.viewport.mark === search.mark) search.start(field.text);
  });
  await openFor(app, (finish) => ({
    render({ width }) {
      const missing =
        field.text && !search.current ? [span(texts.notFound(), { color: "warning" })] : [];
      return [
        rule(width, [span(texts.findTitle(), { color: "accent", bold: true })], "accent"),
        spread(field.rows(width - 12)[0] ?? [], missing, width - 1),
        ...indent(hintRows(hints(), width - 2)),
      ];
    },
    onKey(key) {
      const [before, step] = [field.text, key.name === "enter" ? -1 : stepOf(key)];
      if (key.name === "escape") finish();
      else if (step) search.step(step);
      else if (field.onKey(key) && field.text !== before) search.start(field.text);
    },
  }));
  session.viewport.mark = undefined;
}

export const find: Extension = {
  commands: { find: openFind },
  keys: [
    {
      keys: ["ctrl+f"],
      description: commandDescriptions.find,
      when: ({
        app: {
          composer: { buffer },
        },
      }) => buffer.cursor === buffer.text.length,
      run: (context) => openFind(context),
    },
  ],
};
