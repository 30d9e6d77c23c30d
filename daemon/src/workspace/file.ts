// What the file tools check before they touch a path. Paths here are real and absolute.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { OrcaError } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { encodingOf } from "../base/encoding.ts";
import { unlessMissing } from "../base/files.ts";

/** Larger files can be read a page at a time, and not changed. */
export const MAX_EDITABLE_BYTES = 16 * 1024 * 1024;

export const newDigest = () => createHash("sha256");
export const digestOf = (bytes: Uint8Array | string): string =>
  newDigest().update(bytes).digest("base64url");

export const statIfAny = (path: string): Promise<Stats | undefined> => unlessMissing(stat(path));

/** Opening a FIFO or a device could wait for ever, so it is refused by its type. */
export function requireRegularFile(name: string, stats: Stats): void {
  if (stats.isFile()) return;
  if (stats.isDirectory()) throw new OrcaError(fileMessages.isFolder({ name }));
  const kind = stats.isFIFO()
    ? fileMessages.fifo()
    : stats.isSocket()
      ? fileMessages.socket()
      : fileMessages.device();
  throw new OrcaError(fileMessages.specialFile({ name, kind }));
}

/** Git's test: a NUL near the start. */
export const isBinary = (bytes: Uint8Array): boolean =>
  encodingOf(bytes) === "utf-8" && bytes.subarray(0, 8000).includes(0);

/** Whether decoding it loses bytes. */
export const isLossy = (bytes: Buffer): boolean => encodingOf(bytes) === "utf-8" && !isUtf8(bytes);
