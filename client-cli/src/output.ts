// Results go to stdout, and everything else to stderr. A terminal never gets text that it would obey.
import { type FileDiff, inert, textOfDiff } from "#protocol";

/** A line of the result. A pipe or a file gets it unchanged. */
export function print(text: string): void {
  const line = text.endsWith("\n") ? text : `${text}\n`;
  process.stdout.write(process.stdout.isTTY ? inert(line) : line);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

const DIFF_COLORS: Record<string, number> = { "+": 32, "-": 31, "@": 36 };
const BOLD = 1;

/** A patch, in colour on a terminal that has it. */
export function printDiff(files: FileDiff[]): void {
  if (!process.stdout.isTTY || !process.stdout.hasColors()) return print(textOfDiff(files));
  const paint = (text: string, styleOf: (line: string) => number | undefined) =>
    inert(text).replaceAll(/^.+$/gm, (line) => {
      const style = styleOf(line);
      return style ? `\u001b[${style}m${line}\u001b[0m` : line;
    });
  for (const { header, hunks } of files) {
    process.stdout.write(paint(header, () => BOLD));
    for (const { text } of hunks)
      process.stdout.write(paint(text, (line) => DIFF_COLORS[line.charAt(0)]));
  }
}

/** A line of progress or advice. */
export const note = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

export const warn = (message: string): void => note(`warning: ${message}`);

export function oneLine(text: string, maxLength = Infinity): string {
  const line = inert(text).replaceAll(/\s+/g, " ").trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;
}

/** Aligned columns. Put free text last, where its width does not matter. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  print(lines.map((line) => line.join("  ").trimEnd()).join("\n"));
}

interface Listing<Item> {
  json: boolean | undefined;
  /** Said on stderr in place of an empty table. */
  empty: string;
  /** By heading. */
  columns: Record<string, (item: Item) => string>;
}

export function printListing<Item>(items: Item[], { json, empty, columns }: Listing<Item>): void {
  if (json) return printJson(items);
  if (items.length === 0) return note(empty);
  const rows = items.map((item) => Object.values(columns).map((cell) => cell(item)));
  printTable([Object.keys(columns), ...rows]);
}
