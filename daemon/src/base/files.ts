import { mkdirSync, readFileSync, readdirSync, statSync } from "node:fs";
import { ErrorCode, OrcaError, codeOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { type Phrase, phraseOf } from "./phrases.ts";
import { decodeText } from "./text.ts";

const MAX_SMALL_FILE_BYTES = 1024 * 1024;

class Unreadable extends OrcaError {
  constructor(
    path: string,
    readonly reason: Phrase,
  ) {
    super(fileMessages.cannotRead({ path, reason }), ErrorCode.config);
  }
}

/** For a message that names the file itself. */
export const whyUnreadable = (error: unknown): Phrase =>
  error instanceof Unreadable ? error.reason : phraseOf(error);

export const isMissing = (error: unknown): boolean =>
  codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";

/** The bytes of a file that a user wrote, or undefined if there is none. It never waits on a FIFO. */
export function readSmallFile(path: string, maxBytes = MAX_SMALL_FILE_BYTES): Buffer | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new OrcaError(fileMessages.notRegular());
    if (stats.size > maxBytes)
      throw new OrcaError(fileMessages.overKib({ maxBytes: maxBytes / 1024 }));
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new Unreadable(path, phraseOf(error));
  }
}

export function readTextFile(path: string, maxBytes?: number): string | undefined {
  const bytes = readSmallFile(path, maxBytes);
  return bytes && decodeText(bytes);
}

/** The sorted names in a folder; none if it is missing or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}

/** Returns whether the folder is now there. */
export function ensureFolder(path: string): boolean {
  try {
    mkdirSync(path, { recursive: true });
    return true;
  } catch {
    return false;
  }
}

export function kindOf(path: string): "folder" | "file" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "folder" : "file");
  } catch {
    return undefined;
  }
}
