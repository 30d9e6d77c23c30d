// What to tell a model whose `old_text` is not in the file.
import { shortened } from "#protocol";
import { decodeText } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { mayReadUnasked } from "../../../policy/visibility.ts";
import type { Turn } from "../../../turn/turn.ts";
import { isBinary, isLossy } from "../../../workspace/file.ts";
import type { Target } from "./change.ts";
import { missingFile } from "./intended-path.ts";

const MAX_NEAREST_LINES = 40;
const MAX_LINE_LENGTH = 500;

interface Miss {
  /** Of the quotation. */
  lineCount: number;
  /** Where the new text already stands, in words. */
  madeAt?: string;
  /** The text that was searched, and its line that is most like the quotation's first. */
  nearest?: { text: string; line: number; heading?: string };
}

export function adviceOnNoMatch(turn: Turn, target: Target, miss: Miss): string {
  const { lineCount, madeAt, nearest } = miss;
  const parts = [];
  if (madeAt) parts.push(`The new text is already at ${madeAt}, so this may have been done.`);
  if (target.view === "stale") parts.push("The file has changed since you read it.");
  if (target.bytes && isLossy(target.bytes))
    parts.push("It has bytes that are not UTF-8, shown as \uFFFD. Quote only text between them.");
  if (!nearest || !mayReadUnasked(turn, target.path))
    return [...parts, "Read the file, and quote it exactly."].join(" ");

  const first = Math.max(1, nearest.line - 1);
  const end = first - 1 + Math.min(lineCount + 2, MAX_NEAREST_LINES);
  const lines = nearest.text.replace(/\r?\n$/, "").split(/\r?\n/, end);
  // Masked first, since a long line is cut.
  const shown = turn.secrets
    .mask(lines.slice(first - 1).join("\n"))
    .split("\n")
    .map((line, index) => `${first + index}\t${shortened(line, MAX_LINE_LENGTH)}`);
  parts.push(`Quote the file exactly. The nearest text${nearest.heading ?? ""}:`);
  return [parts.join(" "), ...shown].join("\n");
}

export const nearestIn = (bytes: Buffer, line: number | undefined): Miss["nearest"] =>
  line === undefined ? undefined : { text: decodeText(bytes), line };

/** The bytes of a file that text can be looked for in. `creation` says how to make a missing one. */
export function searchable(
  turn: Turn,
  { path, name }: Target,
  bytes: Buffer | undefined,
  creation: string,
): Buffer {
  if (!bytes) {
    const { message } = missingFile(turn, path);
    throw new ToolError(`${message}\nCheck the path, or create the file with ${creation}.`);
  }
  if (isBinary(bytes)) throw new ToolError(`${name} is a binary file. Change it with a command.`);
  return bytes;
}
