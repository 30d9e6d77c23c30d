// Whether a change has broken a file. Grammars stumble on some valid code, so it is slow to blame.
import { decodeText } from "../base/text.ts";
import { isBinary } from "./file.ts";
import { type Fault, type Findings, checkerFor } from "./syntax-faults.ts";

const textOf = (bytes: Buffer) => decodeText(bytes).replaceAll("\r\n", "\n");

/** The first and the last line of `after` that differ, from 1. */
function changedLines(before: string, after: string): [number, number] {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const most = Math.min(old.length, now.length);
  let head = 0;
  while (head < most && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < most - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [head + 1, Math.max(head + 1, now.length - tail)];
}

function blamed(old: Findings, now: Findings, [first, last]: [number, number]): Fault | undefined {
  const isNear = ({ line, lastLine }: Fault) => line <= last + 1 && lastLine >= first - 1;
  const known = new Set(old.faults.map(({ shape }) => shape));
  const fresh = now.faults.filter(({ shape }) => !known.has(shape));
  // The plainest evidence, which holds whatever else the grammar makes of the file.
  if ((now.unpaired ?? 0) > (old.unpaired ?? 0))
    return now.faults.find(isNear) ?? fresh.find(({ line }) => line >= first) ?? fresh[0];
  if (fresh.some(({ isDoubtful }) => isDoubtful)) return undefined;
  if (old.faults.length === 0) return fresh.find(isNear) ?? fresh[0];
  return now.faults.length > old.faults.length ? fresh.find(isNear) : undefined;
}

export const isCheckable = (path: string, before: Buffer | undefined, after: Buffer): boolean =>
  Math.max(after.length, before?.length ?? 0) <= (checkerFor(path)?.maxBytes ?? -1) &&
  !isBinary(after);

/** The syntax error that a change brings, if any. `before` is undefined for a new file. */
export async function newSyntaxError(
  path: string,
  before: Buffer | undefined,
  after: Buffer,
): Promise<{ line: number; reason?: string } | undefined> {
  const check = checkerFor(path)?.check;
  if (!check || !isCheckable(path, before, after)) return undefined;
  const [oldText, newText] = [before ? textOf(before) : "", textOf(after)];
  try {
    const now = await check(newText);
    if (now.faults.length === 0) return undefined;
    const changed = changedLines(oldText, newText);
    const fault = blamed(await check(oldText), now, changed);
    if (!fault) return undefined;
    // A fault may span much sound code, and then the change is the best place to look.
    const line = Math.min(Math.max(fault.line, changed[0]), fault.lastLine);
    return { line: Math.min(line, newText.trimEnd().split("\n").length), reason: fault.reason };
  } catch {
    // The parser ran out of time or of stack. The change stands, and nothing is known against it.
    return undefined;
  }
}
