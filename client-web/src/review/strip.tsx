import { texts } from "#protocol/messages/app/review";
import { type Context, openPanelName, sessionHref, useRoute, useSession } from "../app/index.ts";
import { DiffStat } from "../content/index.ts";
import { Badge, Icon, useStore } from "../ui/index.ts";
import { commentsOf, useChanges } from "./live.ts";
import "./strip.css";

function Strip({ context }: { context: Context }) {
  const changes = useChanges("unreviewed", true).value;
  const comments = useStore(commentsOf(context));
  if (!changes || (changes.count === 0 && !comments)) return null;
  const { count, stat } = changes;
  return (
    <a class="review-strip card row small" href={sessionHref(context.sessionId, "review")}>
      <Icon name="diff" />
      <span class="truncate">{texts.toReview({ count })}</span>
      {count > 0 && <DiffStat {...stat} />}
      <span class="grow" />
      {comments && <Badge tone="accent">{texts.comments({ count: comments.length })}</Badge>}
      <Icon name="chevronRight" />
    </a>
  );
}

/** Above the composer, while anything awaits review and the panel does not say so itself. */
export function ReviewStrip() {
  const context = useSession();
  useRoute();
  return openPanelName(context.app) === "review" ? null : <Strip context={context} />;
}
