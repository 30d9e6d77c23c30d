// Known secrets in bytes whose encoding is not known.
import { isUtf8 } from "node:buffer";
import type { Transform } from "node:stream";
import { createGunzip, createInflateRaw } from "node:zlib";
import { encodingOf } from "../../../base/encoding.ts";
import { yieldIfBusy } from "../../../base/steps.ts";
import { decodeText } from "../../../base/text.ts";
import type { Secrets } from "../../../policy/secrets.ts";

const WINDOW_BYTES = 2 ** 18;
/** More than the longest secret takes, so that one window holds it whole. */
const OVERLAP_BYTES = 2 ** 14;
const MAX_UNPACKED_BYTES = 2 ** 30;
const GZIP_START = Buffer.of(0x1f, 0x8b, 8);
const ZIP_ENTRY = { start: Buffer.from("PK\u0003\u0004"), size: 30, method: 8, lengths: 26 };
const DEFLATED = 8;

/** Learns the secrets of a file that may be too large to decode in one go. */
export async function learnFromBytes(path: string, bytes: Buffer, secrets: Secrets): Promise<void> {
  const mark = bytes.subarray(0, encodingOf(bytes) === "utf-8" ? 0 : 2);
  for (let start = mark.length; start < bytes.length; start += WINDOW_BYTES) {
    const window = bytes.subarray(start, start + WINDOW_BYTES + OVERLAP_BYTES);
    secrets.learnFromText(path, decodeText(Buffer.concat([mark, window])));
    await yieldIfBusy();
  }
}

/** Lines of text with their secrets masked: `bytes` itself if they hold none. */
export function maskBytes(bytes: Buffer, secrets: Secrets): Buffer {
  const encodings = isUtf8(bytes) ? (["utf8"] as const) : (["latin1", "utf8"] as const);
  return encodings.reduce((current, encoding) => {
    const text = current.toString(encoding);
    const masked = secrets.mask(text);
    return masked === text ? current : Buffer.from(masked, encoding);
  }, bytes);
}

function showsSecret(bytes: Buffer, secrets: Secrets): boolean {
  const latin1 = bytes.toString("latin1");
  const wide = [0, 1].map((start) => bytes.toString("utf16le", start));
  // Without its zero bytes, ASCII reads the same in UTF-16 and UTF-32 of either byte order.
  const texts = [bytes.toString(), latin1, latin1.replaceAll("\0", ""), ...wide];
  return texts.some((text) => secrets.mask(text) !== text);
}

function* windowsOf(bytes: Buffer) {
  for (let start = 0; start < bytes.length; start += WINDOW_BYTES)
    yield bytes.subarray(start, start + WINDOW_BYTES);
}

async function* unpacked(stream: Transform, packed: Buffer): AsyncGenerator<Buffer> {
  try {
    yield* stream.end(packed);
  } catch {
    // It only looked like an archive, or is damaged from here on.
  }
}

/** The bytes as they are, then what they hold as a gzip file or a zip archive. */
function* layersOf(bytes: Buffer) {
  yield windowsOf(bytes);
  const options = { chunkSize: OVERLAP_BYTES * 4 };
  if (bytes.subarray(0, GZIP_START.length).equals(GZIP_START))
    yield unpacked(createGunzip(options), bytes);
  const { start, size, method, lengths } = ZIP_ENTRY;
  for (let at = -1; (at = bytes.indexOf(start, at + 1)) >= 0 && at + size < bytes.length;) {
    if (bytes.readUInt16LE(at + method) !== DEFLATED) continue;
    const nameAndExtra = bytes.readUInt16LE(at + lengths) + bytes.readUInt16LE(at + lengths + 2);
    yield unpacked(createInflateRaw(options), bytes.subarray(at + size + nameAndExtra));
  }
}

/** Also true of an archive that unpacks to more than can be searched. */
export async function mayCarrySecret(bytes: Buffer, secrets: Secrets): Promise<boolean> {
  let searched = 0;
  for (const layer of layersOf(bytes)) {
    let window = Buffer.alloc(0);
    for await (const chunk of layer) {
      window = Buffer.concat([window.subarray(-OVERLAP_BYTES), chunk]);
      searched += chunk.length;
      if (searched > MAX_UNPACKED_BYTES || showsSecret(window, secrets)) return true;
      await yieldIfBusy();
    }
  }
  return false;
}
