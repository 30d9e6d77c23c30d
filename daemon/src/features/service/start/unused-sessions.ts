// A page cannot clean up after itself: a closing tab looks like a reload, and a killed one says nothing.
import type { StoredEvent } from "#protocol";
import type { Logger } from "../../../base/logger.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Store } from "../../../store/store.ts";

/** Long enough for a reload, or to come back after a crash of the daemon. */
const ABSENCE_MS = 10_000;
/** A session with more events than this counts as used, whatever they are. */
const MAX_EVENTS = 100;

const isUse = ({ type, payload }: StoredEvent): boolean =>
  type === "session.updated" ? Boolean(payload.title) : type !== "session.created";

export function unusedSessions(sessions: Sessions, store: Store, log: Logger): Feature {
  const table = store.table<true>("unused-sessions");
  const unused = new Set([...table.range()].map(({ key }) => String(key[0])));
  const timers = new Map<string, NodeJS.Timeout>();

  function forget(id: string): void {
    if (unused.delete(id)) table.remove([id]);
  }

  async function discard(id: string): Promise<void> {
    timers.delete(id);
    if (!unused.has(id) || !sessions.exists(id)) return forget(id);
    const session = sessions.get(id);
    if (session.attachments === 0 && !sessions.isBeingDeleted(id)) await sessions.delete(session);
  }

  function discardLater(id: string): void {
    if (!unused.has(id)) return;
    const report = (error: unknown) => log.error({ err: error }, "a session could not be deleted");
    clearTimeout(timers.get(id));
    timers.set(id, setTimeout(() => void discard(id).catch(report), ABSENCE_MS).unref());
  }

  return {
    methods: {
      "session/deleteIfUnused"({ sessionId }) {
        const { state, seq, published } = sessions.get(sessionId).journal;
        const { events } = sessions.journals.history(state, seq + 1, MAX_EVENTS);
        // What is still on its way to the store is not in the history, and may be a prompt.
        if (seq > MAX_EVENTS || published.seq < seq || events.length < seq || events.some(isUse))
          return {};
        unused.add(sessionId);
        table.put([sessionId], true);
        discardLater(sessionId);
        return {};
      },
    },
    start: () => unused.forEach(discardLater),
    onAppend(event, { id }) {
      if (isUse(event)) forget(id);
    },
    sessionLeft: discardLater,
    sessionDeleted: forget,
  };
}
