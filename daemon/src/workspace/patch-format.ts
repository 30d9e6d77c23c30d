// Reads the patch format that OpenAI's models are trained on.
import { shortened } from "#protocol";
import { ToolError } from "../base/tool-error.ts";

export interface Hunk {
  /** Lines that lie above it, outermost first, such as a class and then its method. */
  headers: string[];
  oldLines: string[];
  newLines: string[];
  isAtEnd: boolean;
}

export type FilePatch =
  | { kind: "add"; path: string; lines: string[] }
  | { kind: "delete"; path: string }
  | { kind: "update"; path: string; moveTo?: string; hunks: Hunk[] };

const FORMAT = `A patch looks like this:
*** Begin Patch
*** Update File: src/a.py
*** Move to: src/b.py (optional)
@@ def a_line_above():
 context
-old
+new
*** Add File: new.txt
+content
*** Delete File: old.txt
*** End Patch`;

const fileHeader = /^\*\*\* (Add|Delete|Update) File:\s*(\S.*)$/;
const moveHeader = /^\*\*\* Move to:\s*(\S.*)$/;
/** A unified diff's line numbers are left out, since models do not count reliably. */
const hunkHeader = /^@@(?: -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)?(.*?)(?: @@)?$/;
/** A code fence, or the start of a here-document. */
const opener = /^(```\w*|(apply_patch\s*)?<<-?\s*['"]?\w+['"]?)$/;

/** A line of the patch, and its number. */
interface Row {
  text: string;
  number: number;
}

const invalid = (reason: string) => new ToolError(`${reason} Nothing was changed. ${FORMAT}`);

const invalidAt = ({ text, number }: Row, reason: string) =>
  invalid(`Line ${number} of the patch, ${JSON.stringify(shortened(text, 80))}, ${reason}.`);

/** A line that is wholly empty is a gap at the end of a part, and elsewhere one that lost its mark. */
const withoutGap = (rows: Row[]) => rows.slice(0, rows.findLastIndex(({ text }) => text) + 1);

function bodyOf(input: string): Row[] {
  const rows = input.split(/\r?\n/).map((text, index) => ({ text, number: index + 1 }));
  const filled = rows.filter(({ text }) => text.trim());
  const isEnd = (row?: Row) => row?.text.trim() === "*** End Patch";
  if (opener.test(filled[0]?.text.trim() ?? "")) {
    filled.shift();
    if (!isEnd(filled.at(-1))) filled.pop();
  }
  const [first, last] = [filled[0], filled.at(-1)];
  if (first?.text.trim() !== "*** Begin Patch")
    throw invalid('The first line must be "*** Begin Patch".');
  if (!last || !isEnd(last)) throw invalid('The last line must be "*** End Patch".');
  // Models sometimes wrap each file on its own, or close the patch twice.
  return rows
    .slice(first.number, last.number - 1)
    .filter(({ text }) => !/^\*\*\* (Begin|End) Patch\s*$/.test(text));
}

function addedLines(rows: Row[]): string[] {
  return rows
    .filter(({ text }) => !isRemark(text) && text.trimEnd() !== "*** End of File")
    .map((row) => {
      if (row.text && !row.text.startsWith("+"))
        throw invalidAt(row, 'must start with "+", as each line of a new file does');
      return row.text.slice(1);
    });
}

const isRemark = (text: string) => text.startsWith("\\ No newline");

function hunksIn(rows: Row[]): Hunk[] {
  const parts: { start: Row; headers: string[]; rows: Row[]; isAtEnd: boolean }[] = [];
  for (const row of rows.filter(({ text }) => !isRemark(text))) {
    const header = hunkHeader.exec(row.text.trimEnd())?.[1]?.trim();
    let part = parts.at(-1);
    if (!row.text && (!part || part.isAtEnd)) continue;
    if (!part || part.isAtEnd || (header !== undefined && part.rows.length > 0))
      parts.push((part = { start: row, headers: [], rows: [], isAtEnd: false }));
    if (header) part.headers.push(header);
    else if (row.text.trimEnd() === "*** End of File") part.isAtEnd = true;
    else if (/^([-+ ]|$)/.test(row.text)) part.rows.push(row);
    else if (header === undefined)
      throw invalidAt(row, 'must start with " " (context), "-", "+" or "@@"');
  }
  return parts.flatMap(({ start, headers, rows: all, isAtEnd }) => {
    const lines = withoutGap(all).map(({ text }) => text);
    const without = (mark: string) =>
      lines.filter((line) => line[0] !== mark).map((line) => line.slice(1));
    if (lines.length === 0) return [];
    const oldLines = without("+");
    // With nothing to go by, it would land at the end of the file, whatever its numbers say.
    if (oldLines.length + headers.length === 0 && !isAtEnd && /^@@ -\d/.test(start.text))
      throw invalidAt(start, "places lines by number alone. Add a line of context");
    return { headers, oldLines, newLines: without("-"), isAtEnd };
  });
}

/** Some models name the file again, as a unified diff does. */
function withoutDiffHead(rows: Row[]): Row[] {
  const hasHead = ["--- ", "+++ ", "@@"].every((mark, at) => rows[at]?.text.startsWith(mark));
  return hasHead ? rows.slice(2) : rows;
}

function filePatchOf(head: Row, rows: Row[]): FilePatch {
  const [, verb, path] = fileHeader.exec(head.text.trim()) ?? [];
  if (path === undefined) throw invalidAt(head, "must name a file to add, update or delete");
  if (verb === "Add") return { kind: "add", path, lines: addedLines(rows) };
  if (verb === "Delete") {
    // Some models list the lines that go.
    const stray = rows.find(({ text }) => text.trim() && !text.startsWith("-"));
    if (stray) throw invalidAt(stray, "follows a Delete File, which takes no lines");
    return { kind: "delete", path };
  }
  const moveTo = moveHeader.exec(rows[0]?.text.trimEnd() ?? "")?.[1];
  const hunks = hunksIn(withoutDiffHead(rows.slice(moveTo === undefined ? 0 : 1)));
  if (moveTo !== undefined) return { kind: "update", path, moveTo, hunks };
  if (hunks.length === 0) throw invalidAt(head, "is followed by no change");
  return { kind: "update", path, hunks };
}

/** Throws an error that names the line and shows the format. */
export function parsePatch(input: string): FilePatch[] {
  const sections: { head: Row; rows: Row[] }[] = [];
  for (const row of bodyOf(input)) {
    const section = sections.at(-1);
    // In an update, a header after a space is a line of context.
    const isUpdate = section?.head.text.trim().startsWith("*** Update");
    const isHead = fileHeader.test(isUpdate ? row.text.trimEnd() : row.text.trim());
    if (section && !isHead) section.rows.push(row);
    else if (row.text.trim()) sections.push({ head: row, rows: [] });
  }
  if (sections.length === 0) throw invalid("The patch names no file.");
  return sections.map(({ head, rows }) => filePatchOf(head, withoutGap(rows)));
}

export const textOfLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");
