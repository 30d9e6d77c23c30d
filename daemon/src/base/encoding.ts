// Encodes changed text as its file was encoded.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

function encodeText(text: string, encoding: Encoding): Buffer {
  const bytes = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

export const encodingOf = (bytes: Uint8Array): Encoding => getBOMEncoding(bytes) ?? "utf-8";

/** Encodes `text` as `original` was, with its byte order mark if it had one. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const mark = getBOMEncoding(original) ? "\uFEFF" : "";
  return encodeText(mark + text.replace(/^\uFEFF/, ""), encodingOf(original));
}

/** However far in: what follows one may be a secret in an encoding that masking does not read. */
export const hasZeroByte = (bytes: Buffer): boolean =>
  encodingOf(bytes) === "utf-8" && bytes.includes(0);

/** The same memory as a Buffer. One that crosses threads arrives as a plain array of bytes. */
export const asBuffer = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);
