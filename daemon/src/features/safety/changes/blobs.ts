// The versions that a session's records name. They are raw bytes, so only the user may read them.
import * as fs from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ErrorCode, OrcaError, type Version } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import type { Phrase } from "../../../base/phrases.ts";
import { yieldIfBusy } from "../../../base/steps.ts";
import { PLAIN_READ, isMissing } from "../../../base/files.ts";
import { newId } from "../../../base/ids.ts";
import { digestOf, newDigest } from "../../../workspace/file.ts";
import { bytesAt, lstatIfAny } from "./versions.ts";

/** A larger version is saved and restored as a stream, but is neither merged nor shown. */
const MAX_READ_BYTES = 128 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;

export const snapshotsFolderOf = (home: string): string => join(home, "snapshots");

export class MissingSnapshot extends OrcaError {
  constructor(path: string, message?: Phrase) {
    super(message ?? undoMessages.snapshotMissing({ path }), ErrorCode.notFound);
  }
}

/** Bytes that lie in some file. */
export interface Place {
  file: string;
  start?: number;
  size: number;
  /** It is the whole file, which is never written again, so a link will do for a copy. */
  isFixed?: boolean;
}

async function* chunksAt({ file, start = 0, size }: Place): AsyncGenerator<Buffer> {
  const opened = fs.openSync(file, PLAIN_READ);
  try {
    for (let done = 0, read = 1; done < size && read > 0; done += read) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - done));
      read = fs.readSync(opened, chunk, 0, chunk.length, start + done);
      yield chunk.subarray(0, read);
      await yieldIfBusy();
    }
  } finally {
    fs.closeSync(opened);
  }
}

export async function bytesIn(place: Place): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of chunksAt(place)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

async function digestAt(place: Place): Promise<string> {
  const hash = newDigest();
  for await (const chunk of chunksAt(place)) hash.update(chunk);
  return hash.digest("base64url");
}

async function lookAt(
  path: string,
): Promise<{ version: Version; held?: Buffer | Place } | undefined> {
  const stats = lstatIfAny(path);
  if (!stats || stats.isDirectory()) return stats && { version: { mode: stats.mode } };
  if (!stats.isFile() && !stats.isSymbolicLink()) throw new OrcaError(undoMessages.notRegular());
  const held = stats.isFile() ? { file: path, size: stats.size } : bytesAt(path, true);
  const digest = Buffer.isBuffer(held) ? digestOf(held) : await digestAt(held);
  return { version: { mode: stats.mode, digest }, held };
}

/** What is at an absolute path now, only to compare it. */
export async function versionAt(path: string): Promise<Version | undefined> {
  try {
    return (await lookAt(path))?.version;
  } catch (error) {
    // Where case is ignored, the kernel may still list a file that was removed under another spelling.
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A version is only noted until it is saved, so that a preview writes nothing. */
export class Blobs {
  private readonly unsaved = new Map<string, Buffer | Place>();
  private readonly folder: string;

  constructor(home: string, sessionId: string) {
    this.folder = join(snapshotsFolderOf(home), sessionId);
  }

  /** Hard links take no room, and outlast the deletion of either session. */
  shareWith({ folder }: Blobs): void {
    if (!fs.existsSync(this.folder)) return;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of fs.readdirSync(this.folder)) {
      try {
        fs.linkSync(join(this.folder, name), join(folder, name));
      } catch (error) {
        if (!isMissing(error)) fs.copyFileSync(join(this.folder, name), join(folder, name));
      }
    }
  }

  removeAll(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  add(mode: number, bytes: Buffer): Version {
    const digest = digestOf(bytes);
    this.unsaved.set(digest, bytes);
    return { mode, digest };
  }

  /** A name for a file that is being made. */
  scratchPath(): string {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return join(this.folder, newId("partial"));
  }

  /** The bytes must stay there until they are saved. */
  async addFrom(mode: number, place: Place): Promise<Version> {
    const digest = await digestAt(place);
    if (!this.unsaved.has(digest)) this.unsaved.set(digest, place);
    return { mode, digest };
  }

  /** What is at an absolute path now. Throws if it cannot be kept. */
  async capture(path: string): Promise<Version | undefined> {
    const { version, held } = (await lookAt(path)) ?? {};
    if (version?.digest && held && !this.unsaved.has(version.digest))
      this.unsaved.set(version.digest, held);
    return version;
  }

  /** Empty for a folder, or for no version. `path` is for the error. */
  async read(version: Version | undefined, path: string): Promise<Buffer> {
    const found = this.find(version, path);
    if (Buffer.isBuffer(found)) return found;
    if (found.size > MAX_READ_BYTES)
      throw new MissingSnapshot(path, undoMessages.tooLargeToCompare({ path }));
    const bytes = await bytesIn(found).catch(() => undefined);
    if (bytes && digestOf(bytes) === version?.digest) return bytes;
    throw new MissingSnapshot(path);
  }

  isTooLarge({ digest = "" }: Version): boolean {
    const held = this.unsaved.get(digest) ?? lstatIfAny(this.fileOf(digest));
    return !Buffer.isBuffer(held) && (held?.size ?? 0) > MAX_READ_BYTES;
  }

  /** The same for a version of any size, once it has been checked. */
  async stream(
    version: Version | undefined,
    path: string,
  ): Promise<Buffer | AsyncIterable<Buffer>> {
    const found = this.find(version, path);
    if (Buffer.isBuffer(found) || found.size <= CHUNK_BYTES) return this.read(version, path);
    if ((await digestAt(found)) === version?.digest) return chunksAt(found);
    throw new MissingSnapshot(path);
  }

  /** With `flush`, they outlast a power cut. Throws if a file has changed since it was noted. */
  async save(versions: (Version | undefined)[], { flush = false } = {}): Promise<void> {
    for (const digest of versions.flatMap((version) => version?.digest ?? [])) {
      const held = this.unsaved.get(digest);
      if (!held) continue;
      const temporary = this.scratchPath();
      try {
        await write(temporary, held, digest, flush);
        fs.renameSync(temporary, this.fileOf(digest));
      } finally {
        fs.rmSync(temporary, { force: true });
      }
      this.unsaved.delete(digest);
      await yieldIfBusy();
    }
  }

  private find(version: Version | undefined, path: string): Buffer | Place {
    if (!version?.digest) return Buffer.alloc(0);
    const file = this.fileOf(version.digest);
    const held = this.unsaved.get(version.digest);
    const size = held ? 0 : lstatIfAny(file)?.size;
    if (size === undefined) throw new MissingSnapshot(path);
    return held ?? { file, size };
  }

  /** Hexadecimal, because some file systems ignore case. */
  private fileOf(digest: string): string {
    return join(this.folder, Buffer.from(digest, "base64url").toString("hex"));
  }
}

async function write(file: string, held: Buffer | Place, digest: string, flush: boolean) {
  const options = { mode: 0o600, flush };
  if (!Buffer.isBuffer(held) && held.size > CHUNK_BYTES) {
    if (held.isFixed && link(held.file, file)) return;
    await writeFile(file, chunksAt(held), options);
    if ((await digestAt({ file, size: held.size })) === digest) return;
  } else {
    const bytes = Buffer.isBuffer(held) ? held : await bytesIn(held);
    if (bytes === held || digestOf(bytes) === digest)
      return flush ? writeFile(file, bytes, options) : fs.writeFileSync(file, bytes, options);
  }
  throw new OrcaError(undoMessages.changedWhileSaved());
}

function link(from: string, to: string): boolean {
  try {
    fs.linkSync(from, to);
    // Pruning goes by this time.
    fs.utimesSync(to, new Date(), new Date());
    return true;
  } catch {
    fs.rmSync(to, { force: true });
    return false;
  }
}
