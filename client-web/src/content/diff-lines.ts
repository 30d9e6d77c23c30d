// Reads unified diffs. They may be cut short, so the counts in a hunk's header are only a guide.
export interface DiffLine {
  kind: "context" | "added" | "removed";
  text: string;
  /** Its number in the file as it was, and as it is. */
  before?: number;
  after?: number;
  /** What it ends in, if that is not a line feed alone. */
  ending?: "crlf" | "none";
}

/** As `changes/diff` gives them: `text` starts with its `@@` line. */
export interface Hunk {
  id: string;
  text: string;
}

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The numbers of a hunk's first lines, and how many it has of the new file. */
export function rangeOf(hunk: string): { before: number; after: number; length: number } {
  const [, before = 1, , after = 1, length = 1] = HUNK_HEADER.exec(hunk) ?? [];
  return { before: Number(before), after: Number(after), length: Number(length) };
}

export function linesOf(hunk: string): DiffLine[] {
  const rows = hunk.replace(/\n$/, "").split("\n").slice(1);
  let { before, after } = rangeOf(hunk);
  return rows.flatMap((line, index): DiffLine | [] => {
    const text = line.slice(1).replace(/\r$/, "");
    const isLast = rows[index + 1]?.startsWith("\\");
    const ending = isLast ? "none" : line.endsWith("\r") ? "crlf" : undefined;
    if (line.startsWith("+")) return { kind: "added", text, ending, after: after++ };
    if (line.startsWith("-")) return { kind: "removed", text, ending, before: before++ };
    if (line.startsWith("\\")) return [];
    const isOfFile = line === "" || line.startsWith(" ");
    return isOfFile
      ? { kind: "context", text, before: before++, after: after++ }
      : { kind: "context", text: line };
  });
}

/** Splits the text of a diff, which may be of several files. A text that is no diff has none. */
export function filesOf(diff: string): { path: string; hunks: Hunk[] }[] {
  const files: ReturnType<typeof filesOf> = [];
  let hunk: Hunk | undefined;
  // While a hunk has lines to come, `--- x` is one of them and no file's header.
  let [before, after] = [0, 0];
  let oldPath = "";
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const counts = HUNK_HEADER.exec(line);
    const [, side, path = ""] =
      (before <= 0 && after <= 0 && /^(---|\+\+\+) (?:[ab]\/)?([^\t]*)/.exec(line)) || [];
    if (side === "---") [oldPath, hunk] = [path, undefined];
    else if (side) files.push({ path: path === "/dev/null" ? oldPath : path, hunks: [] });
    else if (line.startsWith("diff --git ")) [hunk, before, after] = [undefined, 0, 0];
    else if (counts) {
      if (files.length === 0) files.push({ path: "", hunks: [] });
      [before, after] = [Number(counts[2] ?? 1), Number(counts[4] ?? 1)];
      hunk = { id: line, text: `${line}\n` };
      files.at(-1)?.hunks.push(hunk);
    } else if (hunk && (line || before > 0)) {
      hunk.text += `${line}\n`;
      if (!/^[+\\]/.test(line)) before--;
      if (!/^[-\\]/.test(line)) after--;
    }
  }
  return files.filter(({ hunks }) => hunks.length > 0);
}

export function statOf(diff: string): { added: number; removed: number } {
  const lines = filesOf(diff).flatMap(({ hunks }) => hunks.flatMap(({ text }) => linesOf(text)));
  const count = (wanted: DiffLine["kind"]) => lines.filter(({ kind }) => kind === wanted).length;
  return { added: count("added"), removed: count("removed") };
}

/** The rows of two columns: each removed line is beside the added one that took its place. */
export function pairsOf(lines: DiffLine[]): [DiffLine | undefined, DiffLine | undefined][] {
  const rows: ReturnType<typeof pairsOf> = [];
  let unpaired = 0;
  for (const line of lines) {
    const waiting = rows[unpaired];
    if (line.kind === "removed") rows.push([line, undefined]);
    else if (line.kind === "context") unpaired = rows.push([line, line]);
    else if (!waiting) unpaired = rows.push([undefined, line]);
    else [waiting[1], unpaired] = [line, unpaired + 1];
  }
  return rows;
}
