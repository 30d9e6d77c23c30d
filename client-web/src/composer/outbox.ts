// Prompts that the daemon has yet to take. They outlive the page, which an upgrade reloads at any
// moment, and each keeps its idempotency key, so that sending it again cannot double it.
import {
  ErrorCode,
  type InputPart,
  type PromptMethod,
  codeOf,
  sendPrompt,
  uniqueKey,
} from "#protocol/core";
import { type App, type Context, type Draft, readSaved, save } from "../app/index.ts";
import { Store, attempt } from "../ui/index.ts";
import { keepImages, keptImages } from "./kept-images.ts";

/** A prompt that a closed page left longer ago may no longer be wanted, so the user decides. */
const MAX_RESEND_AGE_MS = 10 * 60_000;

export interface Unsent {
  key: string;
  sessionId: string;
  method?: PromptMethod;
  text: string;
  imageCount: number;
  at: number;
}

export const sending = new Store<Unsent[]>([]);
/** Left by an earlier page, and too old to send or refused. */
export const stranded = new Store<Unsent[]>([]);

const stored = ({ host }: App) => readSaved<Unsent[]>(host.storage, "outbox") ?? [];
const without = (list: Unsent[], { key }: Unsent) => list.filter((each) => each.key !== key);

export const inputOf = ({ text, images }: Draft): InputPart[] =>
  text.trim() ? [{ type: "text", text }, ...images] : images;

export const draftOf = async ({ key, text, imageCount }: Unsent): Promise<Draft> => ({
  text,
  images: imageCount > 0 ? await keptImages(key) : [],
});

export function forget(app: App, unsent: Unsent): void {
  // It is read afresh, since other tabs share it.
  save(app.host.storage, "outbox", without(stored(app), unsent));
  stranded.set(without(stranded.value, unsent));
  if (unsent.imageCount > 0) keepImages(unsent.key, []).catch(() => {});
}

async function deliver({ client, env }: App, unsent: Unsent, draft: Draft): Promise<void> {
  const { key: idempotencyKey, sessionId, method } = unsent;
  sending.set([...sending.value, unsent]);
  await sendPrompt(
    client,
    { sessionId, input: inputOf(draft), env, idempotencyKey },
    method,
  ).finally(() => sending.set(without(sending.value, unsent)));
}

export async function post(
  { app, session, sessionId }: Context,
  draft: Draft,
  method?: PromptMethod,
): Promise<void> {
  const { text, images } = draft;
  const key = uniqueKey();
  const unsent = { key, sessionId, method, text, imageCount: images.length, at: Date.now() };
  // A browser with no room has said so of the draft, and can still send it.
  if (images.length > 0) keepImages(key, images).catch(() => {});
  save(app.host.storage, "outbox", [...stored(app), unsent]);
  session.showLatest();
  await deliver(app, unsent, draft).finally(() => forget(app, unsent));
}

export async function resend(app: App, unsent: Unsent): Promise<void> {
  await deliver(app, unsent, await draftOf(unsent));
  forget(app, unsent);
}

/** Sends what earlier pages left, in its order. */
export async function resendAll(app: App): Promise<void> {
  for (const unsent of stored(app)) {
    const strand = () => stranded.set([...stranded.value, unsent]);
    if (Date.now() - unsent.at > MAX_RESEND_AGE_MS) strand();
    else
      await attempt(() =>
        resend(app, unsent).catch((error: unknown) => {
          if (codeOf(error) === ErrorCode.notFound) forget(app, unsent);
          else strand();
          throw error;
        }),
      );
  }
}
