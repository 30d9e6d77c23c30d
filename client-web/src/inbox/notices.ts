// What is worth a desktop notification: a new item in the inbox, and a turn that has ended.
import {
  type SessionSummary,
  oneLine,
  snapshotOf,
  titleOf,
  watchSessions,
  withSlashCommands,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/inbox";
import { type App, type Route, hrefOf, sessionHref } from "../app/index.ts";
import type { Notice, Notifier } from "../host/host.ts";
import { attempt } from "../ui/index.ts";
import { inboxItems } from "./live-inbox.ts";

const MAX_BODY_LENGTH = 200;
const inboxHref = hrefOf(["inbox"]);

/** A session is one place, whichever of its panels is open. */
const placeOf = ({ path }: Route) => hrefOf(path.slice(0, 2));

type Show = (notice: Notice, withdrawn: AbortSignal) => void;

function announceItems(show: Show): void {
  // What was there when the page opened is no news.
  const known = new Map(inboxItems.value?.map(({ id }) => [id, new AbortController()]));
  inboxItems.subscribe((items = []) => {
    const present = new Set(items.map(({ id }) => id));
    for (const [id, withdrawal] of known)
      if (!present.has(id) && known.delete(id)) withdrawal.abort();
    for (const item of items.filter(({ id }) => !known.has(id))) {
      const { id, kind, sessionId, text: body } = item;
      const withdrawal = new AbortController();
      known.set(id, withdrawal);
      const session = sessionHref(sessionId);
      const href = kind === "message" ? inboxHref : session;
      const title = texts[kind]({ title: titleOf(item) });
      show({ id, title, body, href, places: [inboxHref, session] }, withdrawal.signal);
    }
  });
}

function announceEndings({ client }: App, notifier: Notifier, show: Show): Promise<void> {
  const atWork = new Set<string>();
  const told = new Map<string, AbortController>();

  async function tell(session: SessionSummary) {
    const withdrawal = new AbortController();
    told.set(session.id, withdrawal);
    // A script's session may be gone as soon as it ends.
    const state = (await snapshotOf(client, session.id).catch(() => undefined))?.state;
    const turn = state?.lastTurn;
    // A plan is announced as an item of the inbox.
    if (!turn || turn.status === "cancelled" || state.proposal) return;
    const href = sessionHref(session.id);
    const heading = turn.status === "success" ? texts.finished : texts.stopped;
    const title = heading({ title: titleOf(session) });
    const body = turn.message ? withSlashCommands(turn.message) : turn.answer;
    show({ id: turn.turnId, title, body, href, places: [href] }, withdrawal.signal);
  }

  return watchSessions(client, new AbortController().signal, ({ session, deleted }) => {
    const { id, status, scheduled } = session;
    if (deleted || status !== "idle") {
      told.get(id)?.abort();
      told.delete(id);
    }
    if (!deleted && status !== "idle") atWork.add(id);
    // An automation reports through the inbox.
    else if (atWork.delete(id) && !deleted && !scheduled && notifier.state === "on")
      void tell(session);
  });
}

export function keepNotifying(app: App, notifier: Notifier): Promise<void> {
  notifier.setPlace(placeOf(app.route.value));
  app.route.subscribe((route) => notifier.setPlace(placeOf(route)));
  const show: Show = (notice, withdrawn) => {
    if (notifier.state !== "on") return;
    const body = oneLine(notice.body, MAX_BODY_LENGTH);
    void attempt(() => notifier.show({ ...notice, body }, withdrawn));
  };
  announceItems(show);
  return announceEndings(app, notifier, show);
}
