// Edits as diffs for a person or a model to read, with hunks that can be kept or reverted one by one.
import type { Edit, FileDiff, Version } from "#protocol";
import type { Secrets } from "../../../policy/secrets.ts";
import { digestOf } from "../../../workspace/file.ts";
import { type Blobs, MissingSnapshot } from "./blobs.ts";
import { type Comparison, compare, decoding, idsOf, piecesOf } from "./hunks.ts";
import { applyRegions, bytesOf } from "./lines.ts";
import { learnFromBytes } from "./secret-bytes.ts";
import { gitModeOf, isFile, isFolder } from "./versions.ts";

/** The versions of the edit's file with only that hunk made, and with all but that hunk. */
export async function splitAtHunk(edit: Edit, hunkId: string, blobs: Blobs) {
  const { path, before, after } = edit;
  const comparison = await compare(await blobs.read(before, path), await blobs.read(after, path));
  const named = comparison?.hunks[(await idsOf(comparison)).indexOf(hunkId)];
  if (!comparison || !named) return undefined;
  if (!before || !after || !isFile(before) || !isFile(after))
    return { only: after, without: before };
  const withHunks = (isChosen: boolean) => {
    const chosen = comparison.hunks.filter((hunk) => (hunk === named) === isChosen);
    const regions = chosen.flatMap((hunk) => hunk.regions);
    return bytesOf(applyRegions(comparison.old, regions));
  };
  return {
    only: blobs.add(before.mode, withHunks(true)),
    without: blobs.add(after.mode, withHunks(false)),
  };
}

const escapes: Record<string, string> = { "\n": "\\n", "\t": "\\t", '"': '\\"', "\\": "\\\\" };
const inOctal = (text: string) =>
  [...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");

/** Git's quoting, so that a name with a line end in it cannot pass for more of the diff. */
function quoted(name: string): string {
  const escaped = name.replaceAll(/[\p{Cc}"\\]/gu, (char) => escapes[char] ?? inOctal(char));
  return escaped === name ? name : `"${escaped}"`;
}

/** The lines that say which file it is and what became of it, and those that lead its hunks. */
export function headerOf({ path, before, after }: Edit, modeOf = ({ mode }: Version) => mode) {
  const [a, b] = ["a", "b"].map((side) => quoted(`${side}/${path.replace(/^\//, "")}`));
  const lines = [`diff --git ${a} ${b}`];
  if (!before && after) lines.push(`new file mode ${gitModeOf(after).toString(8)}`);
  if (before && !after) lines.push(`deleted file mode ${gitModeOf(before).toString(8)}`);
  if (before && after && modeOf(before) !== modeOf(after))
    lines.push(`old mode ${modeOf(before).toString(8)}`, `new mode ${modeOf(after).toString(8)}`);
  // A tab marks the end of a name that has spaces.
  const end = path.includes(" ") ? "\t\n" : "\n";
  return {
    title: `${lines.join("\n")}\n`,
    names: `--- ${before ? a + end : "/dev/null\n"}+++ ${after ? b + end : "/dev/null\n"}`,
  };
}

/** Folders are in no diff. Undefined when that leaves nothing. */
export function withoutFolders({ path, before, after }: Edit): Edit | undefined {
  const [from, to] = [before, after].map((side) => (isFolder(side) ? undefined : side));
  return (from ?? to) && { path, before: from, after: to };
}

export const revisionOf = ({ path, before, after }: Edit): string =>
  digestOf([path, before?.mode, before?.digest, after?.mode, after?.digest].join()).slice(0, 16);

/** Both versions' bytes, with their secrets learnt, or else why they cannot be had. */
export async function contentsOf({ path, before, after }: Edit, blobs: Blobs, secrets?: Secrets) {
  try {
    const [from, to] = [await blobs.read(before, path), await blobs.read(after, path)];
    if (secrets) for (const bytes of [from, to]) await learnFromBytes(path, bytes, secrets);
    return { from, to };
  } catch (error) {
    if (!(error instanceof MissingSnapshot)) throw error;
    return { missing: error.message.replaceAll("\n", "\\n") };
  }
}

const NO_LINES: Comparison = { old: [], hunks: [], added: 0, removed: 0 };

/** Its header ends in a remark if it has no lines to show. */
async function readableFormOf(edit: Edit, blobs: Blobs, secrets: Secrets, isShown = true) {
  const { title, names } = headerOf(edit);
  const hasSameBytes = edit.before?.digest === edit.after?.digest;
  const header = hasSameBytes ? title : title + names;
  const remarking = (remark: string, omitted?: FileDiff["omitted"]) => ({
    ...NO_LINES,
    omitted,
    header: header + remark,
    async *textOf() {},
  });
  if (hasSameBytes) return remarking("");
  const { from, to, missing } = await contentsOf(edit, blobs, isShown ? secrets : undefined);
  if (!from) return remarking(`${missing}\n`, "snapshot");
  const comparison = await compare(from, to);
  if (!comparison)
    return remarking(
      `Binary or large file: ${from.length} bytes become ${to.length} bytes\n`,
      "binary",
    );
  return {
    ...comparison,
    omitted: undefined,
    header,
    async *textOf(hunks: Comparison["hunks"]) {
      for await (const piece of piecesOf({ ...comparison, hunks }, decoding(from, to)))
        yield secrets.mask(piece);
    },
  };
}

/** The whole of an edit's diff, in pieces of whole lines. */
export async function* readableText(edit: Edit, blobs: Blobs, secrets: Secrets) {
  const form = await readableFormOf(edit, blobs, secrets);
  yield form.header;
  yield* form.textOf(form.hunks);
}

/** It has no hunks if their text is longer than `maxLength`. */
export async function diffOfEdit(
  edit: Edit,
  blobs: Blobs,
  secrets: Secrets,
  maxLength: number,
): Promise<FileDiff> {
  const { path, before, after } = edit;
  // Looking for secrets is most of the cost, and counts need none of it.
  const form = await readableFormOf(edit, blobs, secrets, maxLength > 0);
  const { header, added, removed, omitted } = form;
  const status = before ? (after ? "modified" : "deleted") : "added";
  const diff = { path, status, added, removed, omitted, revision: revisionOf(edit) } as const;
  const remark = "Too much to show: `orca diff` prints it\n";
  const tooMuch: FileDiff = { ...diff, header: header + remark, hunks: [], omitted: "size" };
  if (maxLength <= 0 && form.hunks.length > 0) return tooMuch;
  const texts: string[] = [];
  let length = 0;
  for (const hunk of form.hunks) {
    let text = "";
    for await (const piece of form.textOf([hunk])) {
      length += piece.length;
      if (length > maxLength) return tooMuch;
      text += piece;
    }
    texts.push(text);
  }
  const hunks = (await idsOf(form)).map((id, index) => ({ id, text: texts[index] ?? "" }));
  return { ...diff, header, hunks };
}
