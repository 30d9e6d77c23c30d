// Compares two of git's indexes, and writes one with some entries changed.
import { createHash } from "node:crypto";
import {
  EXTENDED,
  GITLINK,
  HEADER_BYTES,
  type IndexFile,
  MODE,
  NAME_LENGTH,
  STAT_BYTES,
} from "../../../../workspace/git-index.ts";

const SKIP_WORKTREE = 0x4000;

/** The blobs that a value names. */
export const blobsIn = (value: string): string[] =>
  value.split(",").flatMap((stage) => {
    const [mode = "", id = "", , more] = stage.split(" ");
    // Git need not hold the blob of a file that is not checked out.
    return !id || Number.parseInt(mode, 8) === GITLINK || Number(more) & SKIP_WORKTREE ? [] : id;
  });

/** The names whose entries differ. */
export function differingNames(a: IndexFile | undefined, b: IndexFile | undefined): Set<string> {
  const names = new Set<string>();
  const [left, right] = [a?.entries(), b?.entries()];
  const next = (side: typeof left) => side?.next().value as [string, number] | undefined;
  for (let [x, y] = [next(left), next(right)]; x ?? y;) {
    if (a && b && x && y && x[0] === y[0]) {
      if (!a.agrees(x[1], b, y[1])) names.add(x[0]);
      [x, y] = [next(left), next(right)];
    } else if (x && (!y || x[0] < y[0])) {
      names.add(x[0]);
      x = next(left);
    } else {
      names.add(y?.[0] ?? "");
      y = next(right);
    }
  }
  return names;
}

function entryBytes(name: string, value: string, stat: Buffer | undefined): Buffer {
  const [mode = "", id = "", flags, more] = value.split(" ");
  const flagsAt = STAT_BYTES + id.length / 2;
  const nameAt = flagsAt + (Number(flags) & EXTENDED ? 4 : 2);
  const bytes = Buffer.allocUnsafe((nameAt + name.length + 8) & ~7).fill(0);
  stat?.copy(bytes);
  bytes.writeUInt32BE(Number.parseInt(mode, 8), MODE);
  bytes.write(id, STAT_BYTES, "hex");
  bytes.writeUInt16BE(Number(flags) | Math.min(name.length, NAME_LENGTH), flagsAt);
  if (Number(flags) & EXTENDED) bytes.writeUInt16BE(Number(more), flagsAt + 2);
  bytes.write(name, nameAt, "latin1");
  return bytes;
}

/** An index with these names changed or removed, and without the caches, which git makes again. An empty one needs no file. */
export function rewritten(
  old: { index: IndexFile; writtenAtMs: number } | undefined,
  changes: Map<string, string | undefined>,
  idBytes: number,
): Buffer | undefined {
  const entries: [string, Buffer][] = [];
  for (const [name, at] of old?.index.entries() ?? []) {
    if (old && !changes.has(name))
      entries.push([
        name,
        entryBytes(name, old.index.valueAt(at), old.index.statAt(at, old.writtenAtMs)),
      ]);
  }
  for (const [name, value] of changes)
    for (const stage of value?.split(",") ?? [])
      entries.push([name, entryBytes(name, stage, undefined)]);
  if (entries.length === 0) return undefined;
  entries.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
  const isExtended = entries.some(
    ([, bytes]) => bytes.readUInt16BE(STAT_BYTES + idBytes) & EXTENDED,
  );
  const header = Buffer.from("DIRC".padEnd(HEADER_BYTES));
  header.writeUInt32BE(isExtended ? 3 : 2, 4);
  header.writeUInt32BE(entries.length, 8);
  const body = Buffer.concat([header, ...entries.map(([, bytes]) => bytes)]);
  return Buffer.concat([
    body,
    createHash(idBytes === 32 ? "sha256" : "sha1")
      .update(body)
      .digest(),
  ]);
}
