// Comments on the lines of a diff: where each belongs, and the prompt that they make.
import type { InputPart } from "#protocol/core";
import type { DiffLine } from "../content/diff-lines.ts";

/** The line itself, and those that lead up to it. */
const QUOTED_LINES = 4;
const MAX_QUOTED_LENGTH = 500;
const signs = { added: "+", removed: "-", context: " " };

export interface Anchor {
  path: string;
  side: "before" | "after";
  number: number;
  /** The line's text, by which it is found again when the lines above it change. */
  code: string;
  /** Rows of the diff, the last of which is the line. */
  quote: string;
}

export interface Comment extends Anchor {
  id: string;
  text: string;
  /** What is typed so far, while it is being written or edited. */
  draft?: string;
}

const codeOf = ({ text }: DiffLine) => text.slice(0, MAX_QUOTED_LENGTH).toWellFormed();
const sideOf = ({ kind }: DiffLine) => (kind === "removed" ? "before" : "after");

/** The same for a line however often its hunk is read. */
export const keyOf = (line: DiffLine): string => `${sideOf(line)}:${line[sideOf(line)]}`;

/** `lines` are those of its hunk. */
export function anchorAt(path: string, line: DiffLine, lines: DiffLine[]): Anchor {
  const end = lines.findIndex((each) => keyOf(each) === keyOf(line)) + 1;
  const quote = lines
    .slice(Math.max(0, end - QUOTED_LINES), end)
    .map((each) => signs[each.kind] + codeOf(each))
    .join("\n");
  const side = sideOf(line);
  return { path, side, number: line[side] ?? 0, code: codeOf(line), quote };
}

/** The nearest line that still reads the same. A comment is never shown on other code. */
export function lineFor({ side, number, code }: Anchor, lines: DiffLine[]): DiffLine | undefined {
  const distance = (line: DiffLine) => Math.abs((line[side] ?? 0) - number);
  return lines
    .filter((line) => sideOf(line) === side && codeOf(line) === code)
    .sort((a, b) => distance(a) - distance(b))[0];
}

export const wordsOf = ({ text, draft }: Comment): string => draft?.trim() || text;

/** Code and names of files are context, so that nothing in them is taken for a mention. */
// untranslated: the model reads it
export const promptOf = (comments: Comment[]): InputPart[] => [
  {
    type: "text",
    text: "Address these review comments. Each is about the last line of the diff quoted before it.",
  },
  ...comments
    .filter(wordsOf)
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.number - b.number)
    .flatMap((comment): InputPart[] => [
      {
        type: "context",
        source: `${comment.path}:${comment.number}${comment.side === "before" ? " (removed)" : ""}`,
        text: comment.quote,
      },
      { type: "text", text: wordsOf(comment) },
    ]),
];
