import { oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import { useSession } from "../app/index.ts";
import { IconButton, List, ListRow, useStore } from "../ui/index.ts";
import { type Unsent, draftOf, forget, inputOf, resend, sending, stranded } from "./outbox.ts";

export const glimpseOf = (text: string, imageCount: number) =>
  oneLine(text.slice(0, 300)) || texts.images({ count: imageCount });

/** What has left the composer, and has not reached the daemon. */
export function UnsentPrompts() {
  const { app, session, sessionId } = useSession();
  const isAway = useStore(app.link).kind !== "connected";
  const isOwn = (unsent: Unsent) => unsent.sessionId === sessionId;
  const waiting = useStore(sending).filter((unsent) => isAway && isOwn(unsent));
  const left = useStore(stranded).filter((unsent) => isOwn(unsent) && !waiting.includes(unsent));
  if (waiting.length + left.length === 0) return null;
  async function edit(unsent: Unsent) {
    session.compose(inputOf(await draftOf(unsent)));
    forget(app, unsent);
  }
  const actionsFor = (unsent: Unsent) => (
    <>
      <IconButton small icon="arrowUp" label={texts.send()} onClick={() => resend(app, unsent)} />
      <IconButton small icon="pencil" label={texts.edit()} onClick={() => edit(unsent)} />
      <IconButton small icon="close" label={texts.discard()} onClick={() => forget(app, unsent)} />
    </>
  );
  return (
    <div class="queue card small">
      <List label={texts.unsent()}>
        {[...left, ...waiting].map((unsent) => (
          <ListRow
            key={unsent.key}
            title={glimpseOf(unsent.text, unsent.imageCount)}
            {...(left.includes(unsent)
              ? { icon: "alert", meta: texts.notSent(), actions: actionsFor(unsent) }
              : { icon: "clock", meta: texts.waitsForOrca() })}
          />
        ))}
      </List>
    </div>
  );
}
