import {
  type CallItem,
  type Payload,
  type PromptItem,
  type StoredEvent,
  type StoredType,
  type TextItem,
  type TranscriptItem,
  imagesOfInput,
  textOfInput,
  withoutLines,
} from "#protocol";
import { activities } from "#protocol/messages/common/activity";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { sources } from "#protocol/messages/common/sources";
import { noticeOf } from "#protocol/view/notices";
import { imageLabelsIn, labelWords } from "../composer/draft.ts";
import { MarkdownStream } from "../text/markdown.ts";
import {
  type Line,
  accent,
  faint,
  filled,
  fit,
  hang,
  indent,
  muted,
  span,
  widthOf,
  wrap,
} from "../text/styled.ts";
import { callCard } from "./call-card.ts";
import type { CardLayout } from "./card.ts";
import { noticeCard } from "./notice-card.ts";

/** A card of this terminal's own, such as the output of a slash command. */
export type Note = (layout: CardLayout) => Line[];
export type Item = TranscriptItem<Note>;

export interface CardSource {
  /** How stored events look in the transcript, beyond the core's notices. No rows, no card. */
  eventCards?: { [Type in StoredType]?: (payload: Payload<Type>, layout: CardLayout) => Line[] };
  /** By tool name. Undefined leaves the call to the usual card. */
  callCards?: Record<string, (call: CallItem, layout: CardLayout) => Line[] | undefined>;
}

type EventCard = (payload: StoredEvent["payload"], layout: CardLayout) => Line[];

function promptCard(
  { input, source, forModel, isSteering }: PromptItem,
  layout: CardLayout,
): Line[] {
  const words = textOfInput(input);
  // Images that did not come from a composer have no label in the text.
  const labels = imagesOfInput(input).map((_, index) => `[${labelWords.image} #${index + 1}]`);
  const text = [words, ...labels.slice(imageLabelsIn(words).length)].join(" ");
  // Each round of a goal opens with the same instructions to the model.
  if (source === "goal") {
    layout.folds = true;
    const instructions = layout.isExpanded ? layout.output(text) : [];
    return [...layout.notice(conversationTexts.towardGoal(), "muted", "↻"), ...instructions];
  }
  // A compaction's prompt is the command that the user typed.
  if (source && source !== "compaction") {
    const compact = withoutLines(text, forModel).replaceAll(/\n{2,}/g, "\n");
    const title = conversationTexts.from({ source: sources.name({ source }) });
    return [...layout.notice(title, "muted", "↻"), ...layout.output(compact)];
  }
  const rows = layout.fold(text.split("\n"), (line) => wrap([span(line)], layout.width - 2), 8);
  return hang([accent(isSteering ? "↳ " : "› ")], rows).map((row) =>
    filled(row, layout.width, "raised"),
  );
}

function reasoningCard({ text, isStreaming }: TextItem, layout: CardLayout): Line[] {
  const style = { color: "muted", italic: true } as const;
  const title = [muted(`⋯ ${activities.reasoning()}`)];
  layout.folds = true;
  if (layout.isExpanded)
    return [title, ...indent(wrap([span(text.trim(), style)], layout.width - 2))];
  const room = Math.max(0, layout.width - widthOf(title) - 3);
  const excerpt = isStreaming
    ? text
        .trimEnd()
        .slice(text.trimEnd().lastIndexOf("\n") + 1)
        .slice(-room)
    : text.trimStart().slice(0, 2 * room);
  return [
    fit(
      [
        ...title,
        faint("  "),
        span(excerpt.toWellFormed().replaceAll(/\s+/g, " "), { color: "faint", italic: true }),
      ],
      layout.width,
    ),
  ];
}

/** Draws each kind of transcript item, with the cards that extensions bring. */
export class Cards {
  private readonly streams = new WeakMap<TextItem, MarkdownStream>();

  constructor(private readonly sources: CardSource[]) {}

  shows = (event: StoredEvent): boolean =>
    this.sources.some(({ eventCards }) => eventCards?.[event.type]) || Boolean(noticeOf(event));

  draw(item: Item, layout: CardLayout): Line[] {
    switch (item.kind) {
      case "prompt":
        return promptCard(item, layout);
      case "reasoning":
        return reasoningCard(item, layout);
      case "reply": {
        const stream = this.streams.get(item) ?? new MarkdownStream();
        if (item.isStreaming) this.streams.set(item, stream);
        else this.streams.delete(item);
        return hang([span("● ")], stream.render(item.text, layout.width - 2));
      }
      case "call": {
        const { name } = item.request;
        const owner = this.sources.find(({ callCards = {} }) => Object.hasOwn(callCards, name));
        return owner?.callCards?.[name]?.(item, layout) ?? callCard(item, layout);
      }
      case "event": {
        const rows = this.sources.flatMap(({ eventCards }) => {
          const card = eventCards?.[item.event.type] as EventCard | undefined;
          return card?.(item.event.payload, layout) ?? [];
        });
        return [...rows, ...noticeCard(item.event, layout)];
      }
      case "note":
        return item.note(layout);
    }
  }
}
