import {
  type Dirent,
  type Stats,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readdirSync,
  statSync,
} from "node:fs";
import { ErrorCode, OrcaError, codeOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { orUndefined } from "./or-undefined.ts";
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

/** Undefined if the path is missing. Any other failure is thrown. */
export const unlessMissing = <Value>(reading: Promise<Value>): Promise<Value | undefined> =>
  reading.catch((error: unknown) => {
    if (!isMissing(error)) throw error;
    return undefined;
  });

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

/** Empty for a file that is missing or cannot be read. */
export const textOrEmpty = (path: string): string => orUndefined(() => readTextFile(path)) ?? "";

/** It neither follows a link nor waits on a FIFO, either of which may have taken a file's place. */
export const PLAIN_READ = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export function readPlainFile(path: string): Buffer {
  const file = openSync(path, PLAIN_READ);
  try {
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

// Missing paths are common and exceptions are slow, hence `throwIfNoEntry`.
export const tryStat = (path: string): Stats | undefined =>
  orUndefined(() => statSync(path, { throwIfNoEntry: false }));

export const tryLstat = (path: string): Stats | undefined =>
  orUndefined(() => lstatSync(path, { throwIfNoEntry: false }));

/** The sorted names in a folder; none if it is missing or cannot be read. */
export const namesIn = (folder: string): string[] =>
  orUndefined(() => tryStat(folder) && readdirSync(folder).sort()) ?? [];

/** The same with their types, in no order. */
export const entriesIn = (folder: string): Dirent[] =>
  (existsSync(folder) && orUndefined(() => readdirSync(folder, { withFileTypes: true }))) || [];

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
  const stats = tryStat(path);
  return stats && (stats.isDirectory() ? "folder" : "file");
}
