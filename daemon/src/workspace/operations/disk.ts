// Small steps on files that operations share. None of them follows a link.
import { createHash } from "node:crypto";
import { type BigIntStats, createReadStream } from "node:fs";
import { chmod, lstat, readdir, readlink, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isMissing, unlessMissing } from "../../base/files.ts";

export const statsOf = (path: string): Promise<BigIntStats | undefined> =>
  unlessMissing(lstat(path, { bigint: true }));

/** Of the first `limit` bytes. */
export async function digestOf(chunks: AsyncIterable<Buffer> | Buffer[], limit = Infinity) {
  const hash = createHash("sha256");
  for await (const chunk of chunks) {
    hash.update(chunk.subarray(0, limit));
    limit -= chunk.length;
    if (limit <= 0) break;
  }
  return hash.digest("base64url");
}

/** Of a file's bytes, or of a link's target. */
export const contentDigestOf = async (path: string, stats: BigIntStats): Promise<string> =>
  digestOf(stats.isSymbolicLink() ? [await readlink(path, "buffer")] : createReadStream(path));

/** Removes the folder, then those above it and below `top`, for as long as they are empty. */
export async function pruneEmpty(folder: string, top: string): Promise<void> {
  for (let each = folder; each.length > top.length; each = dirname(each)) {
    const isGone = await rmdir(each).then(() => true, isMissing);
    if (!isGone) return;
  }
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
}

/** Some tools, such as Go, leave folders that are read-only. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => makeWritable(folder).then(remove));
}
