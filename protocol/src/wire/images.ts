import { imageFaults } from "../messages/common/images.ts";
import { OrcaError } from "./errors.ts";
import type { InputPart } from "./shapes.ts";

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

const bytesIn = (base64: string) =>
  Math.floor(((base64.length - base64.slice(-2).replaceAll(/[^=]/g, "").length) * 3) / 4);

/** A client's check, since a frame that is too large would cost it the connection. */
export function requireImagesFit(input: InputPart[]): void {
  const sizes = input.map((part) => ("data" in part ? bytesIn(part.data) : 0));
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_IMAGE_BYTES)
    throw new OrcaError(imageFaults.tooLargeTogether({ mebibytes: MAX_IMAGE_BYTES / 2 ** 20 }));
}
