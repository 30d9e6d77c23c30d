import {
  MAX_IMAGES_PER_PROMPT,
  MAX_IMAGE_BYTES,
  OrcaError,
  type PromptMethod,
  commandIn,
  imageTypeOf,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import type { Context, Draft, ImagePart } from "../app/index.ts";
import { inputOf, post } from "./outbox.ts";

export const isEmpty = ({ text, images }: Draft) => !text.trim() && images.length === 0;

const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () =>
      resolve((reader.result as string).replace(/^[^,]*,/, "")),
    );
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });

async function imageOf(file: File): Promise<ImagePart> {
  const { name } = file;
  if (!imageTypeOf(new Uint8Array(await file.slice(0, 12).arrayBuffer())))
    throw new OrcaError(texts.notImage({ name }));
  if (file.size > MAX_IMAGE_BYTES)
    throw new OrcaError(texts.imageTooLarge({ name, limit: MAX_IMAGE_BYTES / 2 ** 20 }));
  return { type: "image", name, data: await base64Of(file) };
}

export async function attachImages({ session: { draft } }: Context, files: File[]): Promise<void> {
  for (const file of files) {
    if (draft.value.images.length >= MAX_IMAGES_PER_PROMPT)
      throw new OrcaError(texts.tooManyImages({ count: MAX_IMAGES_PER_PROMPT }));
    const image = await imageOf(file);
    draft.set({ ...draft.value, images: [...draft.value.images, image] });
  }
}

/** Acts on the draft. One that is refused comes back to the composer. */
export async function submit(context: Context, method?: PromptMethod): Promise<void> {
  const { app, session } = context;
  if (isEmpty(session.draft.value)) return;
  const { text, images } = session.draft.value;
  const line = commandIn(text.trimEnd());
  session.draft.set({ text: "", images: line ? images : [] });
  await app.commands.submit(context, {
    line,
    send: () => post(context, { text, images }, method),
    restore: () => session.compose(line ? text : inputOf({ text, images })),
  });
}
