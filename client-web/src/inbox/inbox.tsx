import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { InboxItem } from "#protocol/actions/inbox";
import { confirm } from "#protocol/core";
import { texts } from "#protocol/messages/app/inbox";
import { linkTexts } from "#protocol/messages/app/inbox-link";
import { Screen, useApp, useRequest } from "../app/index.ts";
import { unlessAnswered } from "../asks/ask-card.tsx";
import { Button, Empty, Failed, Loading, Switch, useStore } from "../ui/index.ts";
import { Item } from "./item.tsx";
import { inboxFailure, inboxItems, readInbox } from "./live-inbox.ts";
import "./inbox.css";

const PAGE_ITEMS = 20;

function NotificationSwitch() {
  const { host } = useApp();
  const { value, reload } = useRequest(async () => ({ notifier: await host.notifier() }), []);
  if (!value) return null;
  const { notifier } = value;
  const state = notifier?.state;
  const obstacle = !state ? texts.unavailable() : state === "blocked" && texts.blocked();
  return (
    <div class="inbox-switch card">
      <Switch
        label={texts.notifications()}
        hint={obstacle || texts.notificationsHint()}
        disabled={!notifier}
        checked={state === "on"}
        onChange={(isOn) => notifier?.turn(isOn).then(reload)}
      />
    </div>
  );
}

/** What holds up work comes first, then the newest message. */
const byNeed = (a: InboxItem, b: InboxItem) =>
  (b.at ?? Number.MAX_SAFE_INTEGER) - (a.at ?? Number.MAX_SAFE_INTEGER);

function Items({ items }: { items: InboxItem[] }) {
  const [limit, setLimit] = useState(PAGE_ITEMS);
  const list = useRef<HTMLUListElement>(null);
  // A newcomer goes last, so that it never slides under a click that was meant for another.
  const [places] = useState(new Map<string, number>());
  for (const { id } of items.toSorted(byNeed)) if (!places.has(id)) places.set(id, places.size);
  const sorted = items.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
  // A card that is answered takes the focus with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) list.current?.focus({ preventScroll: true });
  }, [items.length]);
  return (
    <>
      <ul ref={list} class="inbox stack" aria-label={linkTexts.inbox()} tabIndex={-1}>
        {sorted.slice(0, limit).map((item) => (
          <Item key={item.id} item={item} />
        ))}
      </ul>
      {items.length > limit && (
        <Button onClick={() => setLimit(limit + PAGE_ITEMS)}>
          {texts.showMore({ count: items.length - limit })}
        </Button>
      )}
    </>
  );
}

export function Inbox() {
  const app = useApp();
  const items = useStore(inboxItems);
  const failure = useStore(inboxFailure);
  const messages = items?.filter(({ kind }) => kind === "message") ?? [];
  async function dismissAll() {
    const title = texts.dismissAllTitle({ count: messages.length });
    const question = { title, body: texts.dismissAllBody(), action: texts.dismissAll() };
    if (!(await confirm(app, question))) return;
    // By id, so that one which came during the question stays.
    await Promise.all(
      messages.map(({ id }) => unlessAnswered(app.client.persist("inbox/dismiss", { id }))),
    );
  }
  const actions = messages.length > 1 && (
    <Button small variant="ghost" onClick={dismissAll}>
      {texts.dismissAll()}
    </Button>
  );
  return (
    <Screen title={linkTexts.inbox()} actions={actions}>
      {failure ? (
        <Failed error={failure} onRetry={() => readInbox(app)} />
      ) : !items ? (
        <Loading />
      ) : items.length === 0 ? (
        <Empty icon="inbox" title={texts.empty()} hint={texts.emptyHint()} />
      ) : (
        <Items items={items} />
      )}
      <NotificationSwitch />
    </Screen>
  );
}
