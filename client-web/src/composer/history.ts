// Earlier prompts come from the sessions themselves, so they are those of every client, and go
// when their session is deleted.
import { OrcaError, Transcript, type TranscriptItem, oneLine, typedTextOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import type { Context } from "../app/index.ts";
import { pick } from "../ui/index.ts";

const MAX_SESSIONS = 10;

function typedIn(item: TranscriptItem<unknown>): string {
  if (item.kind === "prompt") return item.source ? "" : typedTextOf(item.input);
  if (item.kind !== "event" || item.event.type !== "shell.completed") return "";
  return `!${item.event.payload.command}`;
}

/** The latest first, and each text once: this session's, then those of the folder's others. */
async function earlierPrompts({ app, client, session, sessionId }: Context): Promise<string[]> {
  const isOnline = app.link.value.kind === "connected";
  const { sessions } = isOnline
    ? await client.request("session/list", { cwd: session.state.cwd, limit: MAX_SESSIONS })
    : { sessions: [] };
  const others = sessions
    .filter(({ id, scheduled }) => id !== sessionId && !scheduled)
    .map(async ({ id }) => {
      const history = await client.request("session/history", { sessionId: id });
      return new Transcript(({ type }) => type === "shell.completed", { history });
    });
  const all = [session.transcript, ...(await Promise.all(others))].flatMap(({ items }) =>
    items.map(typedIn).reverse(),
  );
  return [...new Set(all)].filter(Boolean);
}

/** Up and Down in a composer that is empty, or holds a recalled prompt as it was. */
export class HistoryWalk {
  private prompts: Promise<string[]> | undefined;
  private index = -1;
  private shown = "";

  constructor(private readonly context: Context) {}

  /** Whether the key recalls a prompt, and does not move the cursor. */
  takes(by: 1 | -1, { value, selectionStart }: HTMLTextAreaElement): boolean {
    if (value !== this.shown) [this.prompts, this.index, this.shown] = [undefined, -1, ""];
    if (!value) return by > 0;
    const passed = by > 0 ? value.slice(0, selectionStart) : value.slice(selectionStart);
    return value === this.shown && (selectionStart === value.length || !passed.includes("\n"));
  }

  async step(by: 1 | -1): Promise<void> {
    const { draft } = this.context.session;
    const asking = (this.prompts ??= earlierPrompts(this.context));
    const prompts = await asking.catch((error: unknown) => {
      this.prompts = undefined;
      throw error;
    });
    // The user may have begun to type meanwhile.
    if (draft.value.text !== this.shown) return;
    this.index = Math.max(-1, Math.min(this.index + by, prompts.length - 1));
    this.shown = prompts[this.index] ?? "";
    if (!this.shown) this.prompts = undefined;
    draft.set({ ...draft.value, text: this.shown });
  }
}

export async function searchHistory(context: Context): Promise<void> {
  const prompts = await earlierPrompts(context);
  if (prompts.length === 0) throw new OrcaError(texts.noHistory());
  const offers = prompts.map((value) => ({ label: oneLine(value, 300), value }));
  const picked = await pick({ title: texts.history(), offers });
  if (picked) context.session.compose(picked);
}
