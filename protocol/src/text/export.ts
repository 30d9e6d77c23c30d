// A whole session as a document that loads nothing and runs nothing, in a viewer or on a terminal.
// It loads a Markdown parser, so it is not in the core's entry.
import { texts } from "../messages/common/export.ts";
import { turnStatuses } from "../messages/common/states/turn.ts";
import { workStatuses } from "../messages/common/states/work.ts";
import { replyTextOf } from "../view/outline.ts";
import { textOfInput } from "../view/state.ts";
import { Transcript, type TranscriptItem } from "../view/transcript.ts";
import type { StoredEvent } from "../wire/events/index.ts";
import type { SessionSummary } from "../wire/shapes.ts";
import { inertMarkdown, literal } from "./inert-markdown.ts";
import { inert, oneLine } from "./terminal-text.ts";
import { fenced } from "./wording.ts";

const line = (text: string) => literal(oneLine(text));
/** Controls go first, since dropping one can join two runs of backticks. */
const code = (text: string, language?: string) => fenced(inert(text), language);

function eventBlocks({ type, payload }: StoredEvent): string[] {
  if (type === "turn.completed" && payload.status !== "success")
    return [
      `**${texts.turnEnded({ status: turnStatuses[payload.status]() })}** ${line(payload.message ?? "")}`,
    ];
  if (type !== "verification.completed") return [];
  return [
    `**${payload.success ? texts.verificationPassed() : texts.verificationFailed()}**`,
    code(`$ ${payload.command}\n${payload.stdout}${payload.stderr}`),
  ];
}

function blocksOf(item: TranscriptItem): string[] {
  if (item.kind === "prompt") return [inertMarkdown(textOfInput(item.input))];
  if (item.kind === "reply") return [inertMarkdown(replyTextOf(item))];
  if (item.kind === "event") return eventBlocks(item.event);
  if (item.kind !== "call") return [];
  const { request, result } = item;
  const call = [
    `**${texts.call({ tool: line(request.name) })}**`,
    code(request.rawArguments, "json"),
  ];
  if (!result) return call;
  const shown = result.diff ? code(result.diff, "diff") : code(result.output);
  const status = workStatuses[result.status]();
  return [...call, `**${texts.result({ tool: line(result.name), status })}**`, shown];
}

function headingOf(item: TranscriptItem, before: TranscriptItem | undefined): string {
  if (item.kind === "prompt") return `## ${texts.user()}`;
  // untranslated: the product's name.
  return item.messageId && item.messageId !== before?.messageId ? "## Orca" : "";
}

export function toMarkdown(session: SessionSummary, events: StoredEvent[]): string {
  const facts = [
    texts.session({ id: session.id }),
    texts.folder({ path: line(session.cwd) }),
    texts.model({ model: line(session.model) }),
    texts.started({ time: new Date(session.createdAt).toISOString() }),
  ];
  const shows = ({ type }: StoredEvent) =>
    type === "turn.completed" || type === "verification.completed";
  const { items } = new Transcript(shows, { history: { events } });
  const blocks = [
    `# ${line(session.title) || session.id}`,
    facts.map((fact) => `- ${fact}`).join("\n"),
    ...items.flatMap((item, at) => [headingOf(item, items[at - 1]), ...blocksOf(item)]),
  ];
  return blocks
    .map((block) => block.trimEnd())
    .filter(Boolean)
    .join("\n\n");
}

/** `JSON.stringify` leaves some controls as they are. As escapes they parse to the same text. */
export const toJson = (session: SessionSummary, events: StoredEvent[]): string =>
  JSON.stringify({ session, events }, null, 2).replaceAll(
    /[\u007f-\u009f\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
