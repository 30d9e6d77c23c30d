import { useLayoutEffect } from "preact/hooks";
import {
  type InputPart,
  MAX_IMAGES_PER_PROMPT,
  MAX_IMAGE_BYTES,
  OrcaError,
  type PromptMethod,
  commandIn,
  imageTypeOf,
  needsArgument,
  send,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import {
  type Context,
  type Draft,
  type ImagePart,
  noDraft,
  readSaved,
  save,
} from "../app/index.ts";

/** Images with more base64 than this are not saved, since the draft is written at each key. */
const MAX_SAVED_IMAGE_LENGTH = 1_000_000;

export const isEmpty = ({ text, images }: Draft) => !text.trim() && images.length === 0;

/** Keeps the draft across reloads. An unused session may be deleted, so its draft is the folder's. */
export function useSavedDraft({ app, session, sessionId }: Context): void {
  useLayoutEffect(() => {
    const { storage } = app.host;
    const keyNow = () => `draft.${session.isUnused ? session.state.cwd : sessionId}`;
    let key = keyNow();
    if (isEmpty(session.draft.value)) session.draft.set(readSaved(storage, key) ?? noDraft);
    function keep() {
      const draft = session.draft.value;
      if (key !== keyNow()) save(storage, key, undefined);
      key = keyNow();
      const length = draft.images.reduce(
        (sum, image) => sum + ("data" in image ? image.data.length : 0),
        0,
      );
      const isWhole =
        length <= MAX_SAVED_IMAGE_LENGTH && save(storage, key, isEmpty(draft) ? undefined : draft);
      if (!isWhole) save(storage, key, { ...draft, images: [] });
    }
    const stops = [
      session.draft.subscribe(keep),
      session.states.subscribe(() => key === keyNow() || keep()),
    ];
    return () => stops.forEach((stop) => stop());
  }, [session]);
}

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
  const words: InputPart[] = text.trim() ? [{ type: "text", text }] : [];
  const input = line ? words : [...words, ...images];
  session.draft.set({ text: "", images: line ? images : [] });
  try {
    await (line
      ? app.commands.run(context, line.name, line.argument)
      : send(context, input, method));
  } catch (error) {
    // A command on its own has nothing to correct, and would be in the way of the next prompt.
    const command = line && !line.argument && app.commands.named(line.name);
    if (!command || needsArgument(command)) session.compose(input);
    throw error;
  }
}
