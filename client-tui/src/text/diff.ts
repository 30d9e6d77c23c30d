import { extname } from "node:path";
import { texts } from "#protocol/messages/tui/changes";
import { highlighter } from "./highlight.ts";
import { type Line, bold, faint, filled, hang, muted, span, wrap } from "./styled.ts";

type Row =
  | { kind: "+" | "-" | " "; number: number; text: string; path: string }
  | { kind: "file"; text: string; fate?: string }
  | { kind: "gap" | "note"; text: string };

const fileHeader = /^(diff --git |index \w|={10}|Index: )/;

const NO_FILE = "/dev/null";

/** A name that is not plain ASCII comes in quotes, with its bytes in octal. */
function unquoted(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  return name.slice(1, -1).replaceAll(/\\(["\\])|(?:\\[23][0-7]{2})+/g, (run, mark?: string) => {
    const bytes = run.split("\\").slice(1);
    return mark ?? Buffer.from(bytes.map((byte) => Number.parseInt(byte, 8))).toString();
  });
}

function fileRow(from: string, to: string): Row {
  if (to === NO_FILE) return { kind: "file", text: from, fate: texts.deleted() };
  if (from === NO_FILE || from === to) return { kind: "file", text: to };
  return { kind: "file", text: from, fate: texts.movedTo({ path: to }) };
}

/** Reads hunks by their counts, so that a removed `-- comment` is not taken for a file's header. */
function parse(diff: string): Row[] {
  const rows: Row[] = [];
  let [oldNumber, newNumber, oldLeft, newLeft, path] = [0, 0, 0, 0, ""];
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    const kind = line[0] ?? " ";
    if (hunk) {
      if (rows.length > 0 && rows.at(-1)?.kind !== "file") rows.push({ kind: "gap", text: "" });
      [oldNumber, oldLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1)];
      [newNumber, newLeft] = [Number(hunk[3]), Number(hunk[4] ?? 1)];
    } else if (oldLeft + newLeft > 0 && (kind === "+" || kind === "-" || kind === " ")) {
      rows.push({ kind, number: kind === "-" ? oldNumber : newNumber, text: line.slice(1), path });
      if (kind !== "+") [oldNumber, oldLeft] = [oldNumber + 1, oldLeft - 1];
      if (kind !== "-") [newNumber, newLeft] = [newNumber + 1, newLeft - 1];
    } else if (/^(---|\+\+\+) /.test(line)) {
      const name = unquoted(line.slice(4).replace(/\t.*/, "")).replace(/^[ab]\//, "");
      if (kind === "+") rows.push(fileRow(path, name));
      if (kind === "-" || name !== NO_FILE) path = name;
    } else if (!fileHeader.test(line)) {
      rows.push({ kind: "note", text: line });
    }
  }
  return rows;
}

export const isDiff = (text: string): boolean => /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/m.test(text);

/** `+3 −1`, in colour. */
export function diffStat(diff: string): Line {
  const rows = parse(diff);
  const count = (kind: Row["kind"]) => rows.filter((row) => row.kind === kind).length;
  return [
    span(`+${count("+")}`, { color: "success" }),
    span(` -${count("-")}`, { color: "danger" }),
  ];
}

/** A unified diff with line numbers and highlighted code. Files are named when there are several, or one is moved or deleted. */
export function diffLines(diff: string, width: number): Line[] {
  const rows = parse(diff);
  const namesFiles = rows.filter(({ kind }) => kind === "file").length > 1;
  const highest = rows.reduce((most, row) => Math.max(most, "number" in row ? row.number : 0), 0);
  const digits = String(highest).length;
  const highlights = rows.length <= 2000;
  return rows.flatMap((row, index): Line[] => {
    if (!("number" in row)) {
      if (row.kind === "gap") return [[faint("⋮".padStart(digits))]];
      if (row.kind === "note") return wrap([muted(row.text)], width, "anywhere");
      const fate = "fate" in row ? [span(` ${row.fate}`, { color: "warning" })] : [];
      if (!namesFiles && fate.length === 0) return [];
      return [...(index > 0 ? [[]] : []), ...wrap([bold(row.text), ...fate], width)];
    }
    const language = highlights ? extname(row.path).slice(1) : undefined;
    const [code = []] = highlighter.lines(row.text, language);
    const sign = span(` ${row.kind} `, { color: row.kind === "+" ? "success" : "danger" });
    const gutter = [muted(String(row.number).padStart(digits)), sign];
    const lines = hang(gutter, wrap(code, width - digits - 3, "anywhere"));
    if (row.kind === " ") return lines;
    return lines.map((line) => filled(line, width, row.kind === "+" ? "added" : "removed"));
  });
}
