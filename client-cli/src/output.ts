// Results go to stdout, and everything else to stderr. A terminal never gets text that it would obey.
import { StringDecoder } from "node:string_decoder";
import { inert, oneLine } from "#protocol";
import { texts } from "#protocol/messages/cli/output";

/** A line of the result. A pipe or a file gets it unchanged. */
export function print(text: string): void {
  const line = text.endsWith("\n") ? text : `${text}\n`;
  process.stdout.write(process.stdout.isTTY ? inert(line) : line);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

const DIFF_COLORS: Record<string, number> = { "+": 32, "-": 31, "@": 36 };
const BOLD = 1;

/** Whole lines of inert text, in colour on a terminal that has it. */
async function* forTerminal(pages: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  let [unended, isHeader] = ["", false];
  const paint = (line: string) => {
    isHeader = line.startsWith("diff ") || (isHeader && !line.startsWith("@@"));
    const style = isHeader ? BOLD : DIFF_COLORS[line.charAt(0)];
    return style ? `\u001b[${style}m${line}\u001b[0m` : line;
  };
  for await (const page of pages) {
    const text = unended + decoder.write(page);
    const end = text.lastIndexOf("\n") + 1;
    unended = text.slice(end);
    const lines = inert(text.slice(0, end));
    yield process.stdout.hasColors() ? lines.replaceAll(/[^\n]+/g, paint) : lines;
  }
}

/** A pipe or a file gets the exact bytes. A page is asked for once the last has been taken. */
export async function printDiff(pages: AsyncIterable<Buffer>): Promise<void> {
  for await (const piece of process.stdout.isTTY ? forTerminal(pages) : pages)
    await new Promise((written) => process.stdout.write(piece, written));
}

/** A line of progress or advice. */
export const note = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

export const warn = (message: string): void => note(texts.warning({ message }));

/** Why the command did not succeed. */
export const complain = (message: string): void => note(`orca: ${message}`);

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
  columns: [heading: string, cell: (item: Item) => string][];
}

export function printListing<Item>(items: Item[], { json, empty, columns }: Listing<Item>): void {
  if (json) return printJson(items);
  if (items.length === 0) return note(empty);
  const rows = items.map((item) => columns.map(([, cell]) => cell(item)));
  printTable([columns.map(([heading]) => heading), ...rows]);
}
