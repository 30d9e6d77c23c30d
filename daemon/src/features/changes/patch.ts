// Edits as unified diffs, and as hunks that can be kept or reverted one by one.
import type { Edit, FileDiff } from "#protocol";
import { encodingOf } from "../../base/encoding.ts";
import { decodeText } from "../../base/text.ts";
import type { Secrets } from "../../policy/secrets.ts";
import { digestOf, isBinary } from "../../workspace/file.ts";
import { type Blobs, MissingSnapshot } from "./blobs.ts";
import { type Region, applyRegions, bytesOf, linesOf, regionsOf } from "./lines.ts";
import { gitModeOf, isFile, isFolder } from "./versions.ts";

const CONTEXT_LINES = 3;
const MAX_COMPARED_BYTES = 4 * 2 ** 20;

interface Hunk {
  /** It stays the same when other hunks of the file are kept or reverted. */
  id: string;
  regions: Region[];
}

const isComparable = (bytes: Buffer) => bytes.length <= MAX_COMPARED_BYTES && !isBinary(bytes);

function hunksOf(old: string[], now: string[]): Hunk[] {
  const groups: Region[][] = [];
  for (const region of regionsOf(old, now)) {
    const group = groups.at(-1);
    if (group && region.start - (group.at(-1)?.end ?? 0) <= 2 * CONTEXT_LINES) group.push(region);
    else groups.push([region]);
  }
  const seen = new Map<string, number>();
  return groups.map((regions) => {
    const sides = regions.map(({ start, end, lines }) => [old.slice(start, end), lines]);
    const digest = digestOf(JSON.stringify(sides)).slice(0, 12);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return { id: `${digest}.${seen.get(digest)}`, regions };
  });
}

/** The versions of the edit's file with only that hunk made, and with all but that hunk. */
export async function splitAtHunk(edit: Edit, hunkId: string, blobs: Blobs) {
  const { path, before, after } = edit;
  const [from, to] = [await blobs.read(before, path), await blobs.read(after, path)];
  const old = linesOf(from);
  const hunks = isComparable(from) && isComparable(to) ? hunksOf(old, linesOf(to)) : [];
  if (!hunks.some(({ id }) => id === hunkId)) return undefined;
  if (!before || !after || !isFile(before) || !isFile(after))
    return { only: after, without: before };
  const withHunks = (isChosen: boolean) => {
    const chosen = hunks.filter(({ id }) => (id === hunkId) === isChosen);
    const regions = chosen.flatMap((hunk) => hunk.regions);
    return bytesOf(applyRegions(old, regions));
  };
  return {
    only: blobs.add(before.mode, withHunks(true)),
    without: blobs.add(after.mode, withHunks(false)),
  };
}

/** Git's quoting, so that a name with a line end in it cannot pass for more of the diff. */
const quoted = (name: string) => (/[\p{Cc}"\\]/u.test(name) ? JSON.stringify(name) : name);

function headerOf({ path, before, after }: Edit): string {
  const [a, b] = ["a", "b"].map((side) => quoted(`${side}/${path.replace(/^\//, "")}`));
  const lines = [`diff --git ${a} ${b}`];
  if (!before && after) lines.push(`new file mode ${gitModeOf(after).toString(8)}`);
  if (before && !after) lines.push(`deleted file mode ${gitModeOf(before).toString(8)}`);
  if (before && after && before.mode !== after.mode)
    lines.push(`old mode ${before.mode.toString(8)}`, `new mode ${after.mode.toString(8)}`);
  if (before?.digest !== after?.digest)
    lines.push(`--- ${before ? a : "/dev/null"}`, `+++ ${after ? b : "/dev/null"}`);
  return `${lines.join("\n")}\n`;
}

/** A decoder of the lines of `bytes`. */
function readerOf(bytes: Buffer): (line: string) => string {
  if (encodingOf(bytes) === "utf-8") return (line) => bytesOf([line]).toString();
  return (line) => decodeText(Buffer.concat([bytes.subarray(0, 2), bytesOf([line])]));
}

function textOfHunks(from: Buffer, to: Buffer): FileDiff["hunks"] {
  const [old, readOld, readNew] = [linesOf(from), readerOf(from), readerOf(to)];
  const row = (sign: string, text: string) =>
    text.endsWith("\n") ? sign + text : `${sign}${text}\n\\ No newline at end of file\n`;
  const oldRows = (sign: string, start: number, end: number) =>
    old.slice(start, end).map((line) => row(sign, readOld(line)));
  const range = (start: number, count: number) => `${count > 0 ? start + 1 : start},${count}`;
  let shift = 0;
  return hunksOf(old, linesOf(to)).map(({ id, regions }) => {
    const first = Math.max(0, (regions[0]?.start ?? 0) - CONTEXT_LINES);
    const last = Math.min(old.length, (regions.at(-1)?.end ?? 0) + CONTEXT_LINES);
    const rows = regions.flatMap(({ start, end, lines }, index) => [
      ...oldRows(" ", regions[index - 1]?.end ?? first, start),
      ...oldRows("-", start, end),
      ...lines.map((line) => row("+", readNew(line))),
    ]);
    const growth = regions.reduce(
      (sum, each) => sum + each.lines.length - each.end + each.start,
      0,
    );
    const ranges = `-${range(first, last - first)} +${range(first + shift, last - first + growth)}`;
    shift += growth;
    const text = rows.concat(oldRows(" ", regions.at(-1)?.end ?? last, last)).join("");
    return { id, text: `@@ ${ranges} @@\n${text}` };
  });
}

/** Folders are in no diff. Undefined when that leaves nothing. */
export function withoutFolders({ path, before, after }: Edit): Edit | undefined {
  const [from, to] = [before, after].map((side) => (isFolder(side) ? undefined : side));
  return (from ?? to) && { path, before: from, after: to };
}

export async function diffOfEdit(edit: Edit, blobs: Blobs, secrets: Secrets): Promise<FileDiff> {
  const { path, before, after } = edit;
  const status = before ? (after ? "modified" : "deleted") : "added";
  const diff = { path, status, added: 0, removed: 0, header: headerOf(edit), hunks: [] } as const;
  const remarking = (remark: string) => ({
    ...diff,
    hunks: [],
    header: `${diff.header}${remark}\n`,
  });
  try {
    const [from, to] = [await blobs.read(before, path), await blobs.read(after, path)];
    if (!isComparable(from) || !isComparable(to))
      return remarking(`Binary or large file: ${from.length} bytes become ${to.length} bytes`);
    for (const bytes of [from, to]) secrets.learnFromText(path, decodeText(bytes));
    const hunks = textOfHunks(from, to).map(({ id, text }) => ({ id, text: secrets.mask(text) }));
    const count = (sign: string) =>
      hunks.reduce((sum, { text }) => sum + text.split(`\n${sign}`).length - 1, 0);
    return { ...diff, added: count("+"), removed: count("-"), hunks };
  } catch (error) {
    if (error instanceof MissingSnapshot) return remarking("Its snapshot is gone or damaged");
    throw error;
  }
}
