import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { OrcaError, codeOf, messageOf } from "../wire/errors.ts";
import type { InputPart } from "../wire/shapes.ts";

/** As given; a larger image would not fit a frame. Orca scales it down before a model sees it. */
export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;
export const MAX_IMAGES_PER_PROMPT = 20;

/** Judges by the first twelve bytes, never by a name. */
export function imageTypeOf(bytes: Uint8Array): "png" | "jpeg" | "gif" | "webp" | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  if (head.startsWith("\x89PNG\r\n\x1a\n")) return "png";
  if (head.startsWith("\xff\xd8\xff")) return "jpeg";
  if (/^GIF8[79]a/.test(head)) return "gif";
  return head.startsWith("RIFF") && head.endsWith("WEBP") ? "webp" : undefined;
}

/** The ids of a stored prompt's images. */
export const imagesOfInput = (input: InputPart[]): string[] =>
  input.flatMap((part) => ("id" in part ? [part.id] : []));

/** False for anything but a regular file that can be read and begins as an image does. */
export function isImageFile(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const [file, head] = [openSync(path, "r"), Buffer.alloc(12)];
    try {
      readSync(file, head);
    } finally {
      closeSync(file);
    }
    return imageTypeOf(head) !== undefined;
  } catch {
    return false;
  }
}

const tooLarge = (what: string) =>
  new OrcaError(`${what} over the limit of ${MAX_IMAGE_BYTES / 2 ** 20} MiB.`);

export function readImageFile(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.size > MAX_IMAGE_BYTES) throw tooLarge(`${path} is`);
    const bytes = stats.isFile() ? readFileSync(path) : undefined;
    if (bytes && imageTypeOf(bytes)) return bytes;
    throw new OrcaError(`${path} is not a JPEG, PNG, GIF or WebP image.`);
  } catch (error) {
    if (error instanceof OrcaError) throw error;
    if (codeOf(error) === "ENOENT") throw new OrcaError(`The image ${path} does not exist.`);
    throw new OrcaError(`Cannot read the image ${path}: ${messageOf(error)}`);
  }
}

export const imagePart = (bytes: Buffer, name: string): InputPart => ({
  type: "image",
  data: bytes.toString("base64"),
  name,
});

/** A client's check, since a frame that is too large would cost it the connection. */
export function requireImagesFit(input: InputPart[]): void {
  const sizes = input.map((part) => ("data" in part ? Buffer.byteLength(part.data, "base64") : 0));
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_IMAGE_BYTES)
    throw tooLarge("Together, the prompt's images are");
}
