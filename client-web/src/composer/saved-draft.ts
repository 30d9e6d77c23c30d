import { useLayoutEffect } from "preact/hooks";
import { texts } from "#protocol/messages/app/composer";
import { type Context, readSaved, save } from "../app/index.ts";
import { isEmpty } from "./draft.ts";
import { keepImages, keptImages } from "./kept-images.ts";

interface SavedDraft {
  text: string;
  hasImages: boolean;
}

/** Keeps the draft across reloads. An unused session may be deleted, so its draft is the folder's. */
export function useSavedDraft({ app, session, sessionId }: Context): void {
  useLayoutEffect(() => {
    const { storage } = app.host;
    const { draft } = session;
    const warn = () => app.notify(texts.draftNotKept(), "warning");
    const keyNow = () => `draft.${session.isUnused ? session.state.cwd : sessionId}`;
    let key = keyNow();
    const saved = isEmpty(draft.value) ? readSaved<SavedDraft>(storage, key) : undefined;
    if (saved) draft.set({ ...draft.value, text: saved.text });
    // Images are written only when they change, and the text at each key.
    let written = draft.value.images;
    if (saved?.hasImages)
      keptImages(key).then(
        (images) => draft.set({ ...draft.value, images: [...images, ...draft.value.images] }),
        warn,
      );

    function keep() {
      const { text, images } = draft.value;
      if (key !== keyNow()) {
        save(storage, key, undefined);
        if (written.length > 0) keepImages(key, []).catch(warn);
        [key, written] = [keyNow(), []];
      }
      const entry: SavedDraft = { text, hasImages: images.length > 0 };
      if (!save(storage, key, isEmpty(draft.value) ? undefined : entry)) warn();
      if (images !== written && images.length + written.length > 0)
        keepImages(key, images).catch(warn);
      written = images;
    }
    const stops = [
      draft.subscribe(keep),
      session.states.subscribe(() => key === keyNow() || keep()),
    ];
    return () => stops.forEach((stop) => stop());
  }, [session]);
}
