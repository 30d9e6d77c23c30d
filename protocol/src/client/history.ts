import type { StoredEvent } from "../wire/events/index.ts";
import type { HistoryPage } from "../wire/methods/session.ts";
import type { Client } from "./client.ts";

const PAGE_EVENTS = 1000;

/**
 * A session's events, oldest first, without rewound ones. It pages back from `latest`, if that is
 * at hand, until it has all that came after `afterSeq`.
 */
export async function readHistory(
  client: Client,
  sessionId: string,
  latest?: HistoryPage,
  afterSeq = 0,
): Promise<StoredEvent[]> {
  const pageBefore = (beforeSeq?: number) =>
    client.persist("session/history", { sessionId, beforeSeq, limit: PAGE_EVENTS });
  let page = latest ?? (await pageBefore());
  const pages = [page.events];
  while ((page.nextBeforeSeq ?? 0) > afterSeq + 1) {
    page = await pageBefore(page.nextBeforeSeq);
    pages.unshift(page.events);
  }
  return pages.flat();
}
