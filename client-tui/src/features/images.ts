import { basename } from "node:path";
import { type InputPart, OrcaError, imagePart, imagesOfInput, readImageFile } from "#protocol";
import { texts } from "#protocol/messages/tui/images";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { App, Context, Extension } from "../app/extension.ts";
import { submit } from "../app/submit.ts";
import { labelWords } from "../composer/draft.ts";
import { readClipboardImage } from "../images/clipboard.ts";
import { pastedImages } from "../images/pasted-paths.ts";
import { viewImage } from "../images/viewer.ts";
import { pick } from "../panels/picker.ts";

/** Reads of the clipboard that are under way. Each resolves to whether it gave an image. */
const reads = new Set<Promise<boolean>>();

function attach({ composer }: App, bytes: Buffer, name: string): void {
  composer.attach(labelWords.image, imagePart(bytes, name));
  composer.insert(" ");
}

async function pasteFromClipboard({ app }: Context): Promise<void> {
  const read = readClipboardImage(app.options.env).then((bytes) =>
    attach(app, bytes, texts.pasted()),
  );
  const outcome = read.then(
    () => true,
    () => false,
  );
  reads.add(outcome);
  await app.waitFor(texts.readingClipboard(), read).finally(() => reads.delete(outcome));
}

async function show({ app, client, sessionId }: Context, name: string, part: InputPart) {
  if (part.type !== "image") return;
  const { data } =
    "id" in part ? await client.request("image/read", { sessionId, id: part.id }) : part;
  await viewImage(app, name, Buffer.from(data, "base64"));
}

function imageAtCursor({ app: { composer } }: Context) {
  const { text, cursor } = composer.buffer;
  return Object.entries(composer.draft.attachments).find(
    ([label, { type }]) => type === "image" && text.startsWith(label, cursor),
  );
}

async function browse(context: Context): Promise<void> {
  const { app, session } = context;
  await session.loadAll();
  const found = session.transcript.items.flatMap((item) => {
    if (item.kind === "prompt")
      return imagesOfInput(item.input).map((id) => ({ id, from: texts.fromUser() }));
    if (item.kind !== "call") return [];
    const from = `${item.request.name} ${item.request.target}`;
    return (item.result?.images ?? []).map((id) => ({ id, from }));
  });
  const images = found
    .map((image, index) => ({ ...image, name: texts.numbered({ number: index + 1 }) }))
    .reverse();
  if (images.length === 0) throw new OrcaError(texts.none());
  const picked =
    images.length === 1
      ? images[0]
      : await pick(app, {
          title: texts.title(),
          items: () => images,
          row: ({ name, from }) => ({ label: name, detail: from }),
          pickLabel: keyHints.view(),
        });
  if (picked) await show(context, picked.name, { type: "image", id: picked.id });
}

export const images: Extension = {
  commands: { images: browse },
  keys: [
    {
      keys: ["ctrl+v", "alt+v", "super+v"],
      description: keyHelp.pasteImage,
      run: pasteFromClipboard,
    },
  ],
  takeKey(context, { name, text = "" }) {
    const { app } = context;
    if (name === "paste" && !/^[!/]/.test(app.composer.buffer.text)) {
      const paths = pastedImages(text, app.options.cwd);
      for (const path of paths) attach(app, readImageFile(path), basename(path));
      return paths.length > 0;
    }
    if (name !== "enter") return false;
    const image = imageAtCursor(context);
    if (image) app.attempt(() => show(context, ...image));
    else if (reads.size > 0)
      app.attempt(async () => (await Promise.all(reads)).every(Boolean) && submit(context));
    return image !== undefined || reads.size > 0;
  },
};
