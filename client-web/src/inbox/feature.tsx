import { linkTexts } from "#protocol/messages/app/inbox-link";
import { type Feature, hrefOf, useRoute } from "../app/index.ts";
import { Badge, ListRow, lazy, useStore } from "../ui/index.ts";
import { inboxItems, keepInboxLive } from "./live-inbox.ts";

const href = hrefOf(["inbox"]);

function InboxLink() {
  const count = useStore(inboxItems)?.length ?? 0;
  return (
    <ListRow
      icon="inbox"
      title={linkTexts.inbox()}
      href={href}
      current={useRoute().path[0] === "inbox"}
      meta={count > 0 && <Badge tone="warning">{count}</Badge>}
    />
  );
}

export const inbox: Feature = {
  screens: { inbox: lazy(async () => (await import("./deferred.ts")).Inbox) },
  slots: { navigation: InboxLink },
  actions: (app) => [{ label: linkTexts.inbox(), icon: "inbox", run: () => app.go(href) }],
  async onStart(app) {
    await keepInboxLive(app);
    const notifier = await app.host.notifier();
    if (notifier) await (await import("./deferred.ts")).keepNotifying(app, notifier);
  },
};
