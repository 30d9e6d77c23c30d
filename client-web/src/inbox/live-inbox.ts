import type { InboxItem } from "#protocol/actions/inbox";
import type { App } from "../app/index.ts";
import { Store } from "../ui/index.ts";
import { listChanges } from "../work/live.ts";

/** Undefined until it has been read. */
export const inboxItems = new Store<InboxItem[] | undefined>(undefined);
export const inboxFailure = new Store<unknown>(undefined);

let isReading = false;
let isStale = false;

/** One request at a time, however fast the changes come. */
export async function readInbox({ client }: App): Promise<void> {
  isStale = true;
  if (isReading) return;
  isReading = true;
  try {
    while (isStale) {
      isStale = false;
      inboxItems.set((await client.persist("inbox/list", { watch: true })).items);
    }
    inboxFailure.set(undefined);
  } catch (error) {
    inboxFailure.set(error);
  } finally {
    isReading = false;
  }
}

export function keepInboxLive(app: App): Promise<void> {
  inboxItems.subscribe((items = []) => app.host.showCount(items.length));
  listChanges(app.client, "inbox")(() => void readInbox(app));
  app.reconnections.subscribe(() => void readInbox(app));
  return readInbox(app);
}
