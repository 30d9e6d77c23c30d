// What a script's run needs when its client leaves: `tiedTo` and `deleteSession`.
import { turnMessages } from "#protocol/messages/daemon/turns";
import type { Logger } from "../../../base/logger.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Store } from "../../../store/store.ts";

/** Long enough for a client to come back after a crash of the daemon. */
const ABSENCE_MS = 10_000;

interface Clients {
  isConnected(clientId: string): boolean;
  onChange(listener: () => void): void;
}

/** Cancels a turn whose client was killed outright, as by a CI timeout. */
export function tiedTurns(sessions: Sessions, clients: Clients): Feature {
  const timers = new Map<string, NodeJS.Timeout>();
  const tiedPrompts = () =>
    sessions.inMemory().flatMap((session) => {
      const { turn, queue } = session.state;
      const prompts = turn && !turn.suspended ? [...queue, turn] : [];
      return prompts.flatMap(({ turnId, options: { tiedTo } }) =>
        tiedTo ? [{ session, turnId, tiedTo }] : [],
      );
    });

  function watch(clientId: string | undefined): void {
    if (!clientId || timers.has(clientId) || clients.isConnected(clientId)) return;
    const cancelItsTurns = () => {
      timers.delete(clientId);
      for (const { session, turnId, tiedTo } of tiedPrompts()) {
        if (tiedTo === clientId) void session.interrupt(turnMessages.clientGone(), turnId);
      }
    };
    timers.set(clientId, setTimeout(cancelItsTurns, ABSENCE_MS));
  }

  function review(): void {
    for (const [clientId, timer] of timers) {
      if (!clients.isConnected(clientId)) continue;
      clearTimeout(timer);
      timers.delete(clientId);
    }
    for (const { tiedTo } of tiedPrompts()) watch(tiedTo);
  }

  return {
    start: () => clients.onChange(review),
    aroundTurn(turn, work) {
      watch(turn.options.tiedTo);
      return work();
    },
  };
}

/** Deletes the session of a `--no-history` run, also when a crash comes between. */
export function throwawaySessions(sessions: Sessions, store: Store, log: Logger): Feature {
  const marked = store.table<true>("throwaway-sessions");
  const deleting = new Set<string>();

  function discard(id: string): void {
    if (deleting.has(id) || !marked.get([id])) return;
    const session = sessions.get(id);
    const { turn } = session.state;
    // After a reboot, a detached run waits to be resumed. One that had a client ended with it.
    if (turn && !(turn.suspended && turn.options.tiedTo)) return;
    if (session.attachments > 0) {
      // Only an idle session reports that its last client has left.
      if (turn) setTimeout(() => discard(id), ABSENCE_MS).unref();
      return;
    }
    deleting.add(id);
    sessions
      .delete(session)
      .catch((error: unknown) => log.error({ err: error }, "a session could not be deleted"))
      .finally(() => deleting.delete(id));
  }

  return {
    start() {
      const ids = [...marked.range()].map(({ key }) => String(key[0]));
      if (ids.length > 0) setTimeout(() => ids.forEach(discard), ABSENCE_MS);
    },
    onAppend(event, { id }) {
      if (event.type === "prompt.queued" && event.payload.options.deleteSession)
        marked.put([id], true);
    },
    sessionLeft: discard,
    sessionDeleted: (id) => marked.remove([id]),
  };
}
