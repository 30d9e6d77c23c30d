// A session's images. They are files, named by their content, and the journal holds only the names.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, constants } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  ErrorCode,
  type InputPart,
  MAX_IMAGES_PER_PROMPT,
  MAX_IMAGE_BYTES,
  OrcaError,
  imageTypeOf,
  messageOf,
} from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import { oneAtATime } from "../base/async.ts";
import { namesIn } from "../base/files.ts";
import type { Phrase } from "../base/phrases.ts";
import { replaceFile } from "../base/replace-file.ts";

/** Providers scale anything larger down themselves, or refuse it when a request holds many. */
const MAX_SIDE = 1568;
/** Every image goes with every later request. */
const MAX_STORED_BYTES = 1024 * 1024;
const MAX_PIXELS = 100_000_000;

/**
 * Decodes the whole image, so that a damaged one is caught here and not by a provider. The result is
 * an upright PNG or JPEG, which every API takes, without the place and device that a photo records.
 */
async function normalised(bytes: Uint8Array): Promise<{ data: Buffer; extension: string }> {
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  const image = sharp(bytes, { limitInputPixels: MAX_PIXELS, failOn: "error" })
    .autoOrient()
    .resize(MAX_SIDE, MAX_SIDE, { fit: "inside", withoutEnlargement: true });
  if (imageTypeOf(bytes) !== "jpeg") {
    const data = await image.clone().png().toBuffer();
    if (data.length <= MAX_STORED_BYTES) return { data, extension: "png" };
  }
  const data = await image.flatten({ background: "white" }).jpeg({ quality: 85 }).toBuffer();
  return { data, extension: "jpeg" };
}

export const mediaTypeOf = (id: string): string => `image/${id.slice(id.indexOf(".") + 1)}`;

export class SessionImages {
  private readonly folder: string;

  constructor(
    private readonly home: string,
    sessionId: string,
  ) {
    this.folder = join(home, "images", sessionId);
  }

  /** Stores an image and returns its id. `name` is for the message that says why it was refused. */
  async add(bytes: Uint8Array, name: Phrase = modelMessages.unnamedImage()): Promise<string> {
    if (!imageTypeOf(bytes)) throw new OrcaError(modelMessages.notAnImage({ name }));
    if (bytes.length > MAX_IMAGE_BYTES)
      throw new OrcaError(modelMessages.imageTooLarge({ name, limit: MAX_IMAGE_BYTES / 2 ** 20 }));
    const { data, extension } = await normalised(bytes).catch((error: unknown) => {
      throw new OrcaError(
        modelMessages.imageUndecodable({ name, cause: messageOf(error).split("\n", 1)[0] ?? "" }),
      );
    });
    const id = `${createHash("sha256").update(data).digest("hex").slice(0, 32)}.${extension}`;
    const path = join(this.folder, id);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await oneAtATime(path, async () => existsSync(path) || replaceFile(path, data, 0o600));
    return id;
  }

  /** A client's prompt, with each image that it brings stored and named by id. */
  async admit(input: InputPart[]): Promise<InputPart[]> {
    if (input.filter(({ type }) => type === "image").length > MAX_IMAGES_PER_PROMPT)
      throw new OrcaError(modelMessages.tooManyImages({ limit: MAX_IMAGES_PER_PROMPT }));
    const parts: InputPart[] = [];
    for (const part of input) {
      if ("id" in part && !existsSync(join(this.folder, part.id)))
        throw new OrcaError(modelMessages.noImage({ id: part.id }), ErrorCode.notFound);
      parts.push(
        "data" in part
          ? { type: "image", id: await this.add(Buffer.from(part.data, "base64"), part.name) }
          : part,
      );
    }
    return parts;
  }

  /** Undefined if someone has removed the file. */
  base64Of(id: string): string | undefined {
    const path = join(this.folder, id);
    return existsSync(path) ? readFileSync(path, "base64") : undefined;
  }

  /** Gives a fork its own copies, so that it outlives the original. */
  copyTo(sessionId: string): void {
    const { folder } = new SessionImages(this.home, sessionId);
    for (const id of namesIn(this.folder).filter((name) => !name.startsWith("."))) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      copyFileSync(join(this.folder, id), join(folder, id), constants.COPYFILE_FICLONE);
    }
  }

  removeAll(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
