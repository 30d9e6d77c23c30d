import { type Line, faint, joined, pad, restyle, spaces, widthOf, wrap } from "./styled.ts";

type Alignment = "left" | "center" | "right" | null;

const MIN_COLUMN_WIDTH = 8;

/** A ruled table whose cells wrap. Where even that does not fit, each row becomes a record. */
export function table(
  header: Line[],
  body: Line[][],
  width: number,
  alignments: Alignment[] = [],
): Line[] {
  const titles = header.map((cell) => restyle(cell, { bold: true }));
  const widths = titles.map((title, column) =>
    body.reduce((most, row) => Math.max(most, widthOf(row[column] ?? [])), widthOf(title) || 1),
  );
  const room = width - 3 * widths.length - 1;
  const totalWith = (cap: number) => widths.reduce((sum, each) => sum + Math.min(each, cap), 0);
  let cap = room;
  while (cap >= MIN_COLUMN_WIDTH && totalWith(cap) > room) cap--;
  if (cap < MIN_COLUMN_WIDTH) return records(titles, body, width);

  const columns = widths.map((each) => Math.min(each, cap));
  const rule = (left: string, middle: string, right: string): Line => [
    faint(left + columns.map((each) => "─".repeat(each + 2)).join(middle) + right),
  ];
  const rowsOf = (row: Line[]): Line[] => {
    const cells = columns.map((each, column) => wrap(row[column] ?? [], each));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, index) => {
      const parts = columns.map((each, column) =>
        aligned(cells[column]?.[index] ?? [], each, alignments[column]),
      );
      return [faint("│ "), ...joined(parts, faint(" │ ")), faint(" │")];
    });
  };
  const rows = body.map(rowsOf);
  const divider = rule("├", "┼", "┤");
  const wraps = rows.some(({ length }) => length > 1);
  return [
    rule("┌", "┬", "┐"),
    ...rowsOf(titles),
    ...rows.flatMap((row, index) => (index === 0 || wraps ? [divider, ...row] : row)),
    rule("└", "┴", "┘"),
  ];
}

function aligned(cell: Line, width: number, alignment: Alignment | undefined): Line {
  const slack = width - widthOf(cell);
  const before = alignment === "right" ? slack : alignment === "center" ? slack >> 1 : 0;
  return pad([spaces(before), ...cell], width);
}

const records = (titles: Line[], body: Line[][], width: number): Line[] =>
  body.length === 0
    ? wrap(joined(titles), width)
    : body.flatMap((row, index) => [
        ...(index > 0 ? [[]] : []),
        ...titles.flatMap((title, at) => wrap([...title, faint(": "), ...(row[at] ?? [])], width)),
      ]);
