import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { imageFaults } from "../messages/common/images.ts";
import { OrcaError, codeOf, messageOf } from "../wire/errors.ts";
import { MAX_IMAGE_BYTES, imageTypeOf } from "../wire/images.ts";
import type { InputPart } from "../wire/shapes.ts";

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

export function readImageFile(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.size > MAX_IMAGE_BYTES)
      throw new OrcaError(imageFaults.fileTooLarge({ path, mebibytes: MAX_IMAGE_BYTES / 2 ** 20 }));
    const bytes = stats.isFile() ? readFileSync(path) : undefined;
    if (bytes && imageTypeOf(bytes)) return bytes;
    throw new OrcaError(imageFaults.notAnImage({ path }));
  } catch (error) {
    if (error instanceof OrcaError) throw error;
    if (codeOf(error) === "ENOENT") throw new OrcaError(imageFaults.missing({ path }));
    throw new OrcaError(imageFaults.unreadable({ path, cause: messageOf(error) }));
  }
}

export const imagePart = (bytes: Buffer, name: string): InputPart => ({
  type: "image",
  data: bytes.toString("base64"),
  name,
});
