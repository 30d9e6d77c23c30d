import type { StoredEvent, Tone } from "#protocol";
import { noticeOf } from "#protocol/view/notices";
import type { Line } from "../text/styled.ts";
import type { CardLayout } from "./card.ts";

function markOf({ type, payload }: StoredEvent, tone: Tone): string {
  if (type === "provider.retry") return "↻";
  if (type === "verification.completed") return "●";
  if (type === "turn.completed" && !payload.blocker)
    return payload.status === "cancelled" ? "■" : "✗";
  return tone === "warning" ? "!" : "·";
}

/** A failure shows the end of its detail. Any other detail waits until the card is expanded. */
export function noticeCard(event: StoredEvent, layout: CardLayout): Line[] {
  const notice = noticeOf(event);
  if (!notice) return [];
  const { text, tone, detail } = notice;
  const heading = layout.notice(text, tone, markOf(event, tone));
  if (!detail) return heading;
  if (tone === "danger") return [...heading, ...layout.output(detail, "end")];
  layout.folds = true;
  return layout.isExpanded ? [...heading, ...layout.output(detail)] : heading;
}
