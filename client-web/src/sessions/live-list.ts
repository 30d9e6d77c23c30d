import { type SessionSummary, watchSessions } from "#protocol/core";
import { byUrgency } from "#protocol/view/session-list";
import type { App } from "../app/index.ts";
import { Store } from "../ui/index.ts";

/** What the sidebar and the palette know, until a screen wants all. */
const RECENT = 200;
const PAGE = 1000;

/** Archived ones too, the most urgent first. Undefined until some have been read. */
export const sessionList = new Store<SessionSummary[] | undefined>(undefined);
export const listFailure = new Store<unknown>(undefined);
/** Whether it holds every session, and not only the recent ones. */
export const isListWhole = new Store(false);

let known = new Map<string, SessionSummary>();
let wantsAll = false;
/** What has changed since the latest read began, which its pages may not show. */
let changedSince: Map<string, SessionSummary | undefined> | undefined;

const publish = () => sessionList.set([...known.values()].sort(byUrgency));

function record(id: string, session: SessionSummary | undefined): void {
  if (session) known.set(id, session);
  else known.delete(id);
}

async function listOf({ client }: App, archived: boolean): Promise<SessionSummary[]> {
  const limit = wantsAll ? PAGE : RECENT;
  const all = [];
  let cursor: string | undefined;
  do {
    const page = await client.persist("session/list", { archived, limit, cursor });
    all.push(...page.sessions);
    cursor = page.nextCursor;
  } while (cursor && wantsAll);
  return all;
}

export async function readList(app: App): Promise<void> {
  const changes = (changedSince = new Map());
  const isWhole = wantsAll;
  listFailure.set(undefined);
  try {
    const lists = await Promise.all([listOf(app, false), isWhole ? listOf(app, true) : []]);
    if (changes !== changedSince) return;
    // One that has waited for long may not be among the recent, and the watch keeps it right.
    const busy = [...known.values()].filter(({ status }) => status !== "idle");
    known = new Map([...busy, ...lists.flat()].map((session) => [session.id, session]));
    for (const [id, session] of changes) record(id, session);
    changedSince = undefined;
    publish();
    isListWhole.set(isWhole);
  } catch (error) {
    listFailure.set(error);
  }
}

export async function readWholeList(app: App): Promise<void> {
  if (wantsAll) return;
  wantsAll = true;
  await readList(app);
}

export async function keepListLive(app: App): Promise<void> {
  // A watch tells nothing of idle sessions that changed while the link was down.
  app.reconnections.subscribe(() => void readList(app));
  await watchSessions(app.client, new AbortController().signal, ({ session, deleted }) => {
    const latest = deleted ? undefined : session;
    record(session.id, latest);
    changedSince?.set(session.id, latest);
    if (sessionList.value) publish();
  });
  await readList(app);
}
