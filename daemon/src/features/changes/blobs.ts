// The versions that a session's records name. They are raw bytes, so only the user may read them.
import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ErrorCode, OrcaError, type Version } from "#protocol";
import { isMissing } from "../../base/files.ts";
import { newId } from "../../base/ids.ts";
import { digestOf } from "../../workspace/file.ts";
import { bytesAt, lstatIfAny } from "./versions.ts";

/** A version is held in memory while it is saved, merged or restored. */
const MAX_VERSION_BYTES = 128 * 2 ** 20;

export const snapshotsFolderOf = (home: string): string => join(home, "snapshots");

export class MissingSnapshot extends OrcaError {
  constructor(path: string) {
    super(
      `The snapshot of ${path} is gone or damaged, so nothing was changed. Old snapshots are pruned: see \`orca storage\`.`,
      ErrorCode.notFound,
    );
  }
}

/** Versions are kept in memory until they are saved, so that a preview writes nothing. */
export class Blobs {
  private readonly unsaved = new Map<string, Buffer>();
  private readonly folder: string;

  constructor(home: string, sessionId: string) {
    this.folder = join(snapshotsFolderOf(home), sessionId);
  }

  /** Hard links take no room, and outlast the deletion of either session. */
  shareWith({ folder }: Blobs): void {
    if (!existsSync(this.folder)) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.folder)) {
      try {
        linkSync(join(this.folder, name), join(folder, name));
      } catch (error) {
        if (!isMissing(error)) copyFileSync(join(this.folder, name), join(folder, name));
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

  /** What is at an absolute path now. Throws if it cannot be kept. */
  capture(path: string): Version | undefined {
    const stats = lstatIfAny(path);
    if (!stats || stats.isDirectory()) return stats && { mode: stats.mode };
    if (!stats.isFile() && !stats.isSymbolicLink()) throw new Error("it is not a regular file");
    if (stats.size > MAX_VERSION_BYTES) throw new Error("it is too large for a snapshot");
    return this.add(stats.mode, bytesAt(path, stats));
  }

  /** Empty for a folder, or for no version. `path` is for the error. */
  async read(version: Version | undefined, path: string): Promise<Buffer> {
    const digest = version?.digest;
    if (!digest) return Buffer.alloc(0);
    const held = this.unsaved.get(digest);
    if (held) return held;
    const bytes = await readFile(join(this.folder, fileNameOf(digest))).catch((error: unknown) => {
      if (!isMissing(error)) throw error;
    });
    if (bytes && digestOf(bytes) === digest) return bytes;
    throw new MissingSnapshot(path);
  }

  /** With `flush`, they outlast a power cut. */
  async save(versions: (Version | undefined)[], { flush = false } = {}): Promise<void> {
    const { folder } = this;
    for (const version of versions) {
      const bytes = version?.digest && this.unsaved.get(version.digest);
      if (!bytes || !version.digest) continue;
      const temporary = join(folder, newId("partial"));
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(temporary, bytes, { mode: 0o600, flush });
      await rename(temporary, join(folder, fileNameOf(version.digest)));
      this.unsaved.delete(version.digest);
    }
  }
}

/** Hexadecimal, because some file systems ignore case. */
const fileNameOf = (digest: string) => Buffer.from(digest, "base64url").toString("hex");
