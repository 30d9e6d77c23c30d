// A whole session as a document that loads nothing and runs nothing, in a viewer or on a terminal.
import { type SessionSummary, type StoredEvent, fenced, inert, textOfInput } from "#protocol";
import { replyTextOf } from "./history.ts";
import { inertMarkdown, literal } from "./inert-markdown.ts";
import { oneLine } from "./output.ts";

const line = (text: string) => literal(oneLine(text));
/** Controls go first, since dropping one can join two runs of backticks. */
const code = (text: string, language?: string) => fenced(inert(text), language);

function blocksOf({ type, payload }: StoredEvent): string[] {
  switch (type) {
    case "turn.started":
    case "turn.steered":
      return ["## User", inertMarkdown(textOfInput(payload.input))];
    case "model.response.completed":
      return ["## Orca", inertMarkdown(replyTextOf(payload))];
    case "tool.call.requested":
      return [`**Call: ${line(payload.name)}**`, code(payload.rawArguments, "json")];
    case "tool.call.completed":
      return [
        `**Result of ${line(payload.name)}: ${payload.status}**`,
        payload.diff ? code(payload.diff, "diff") : code(payload.output),
      ];
    case "verification.completed":
      return [
        `**Verification ${payload.success ? "passed" : "failed"}**`,
        code(`$ ${payload.command}\n${payload.stdout}${payload.stderr}`),
      ];
    case "turn.completed":
      return payload.status === "success"
        ? []
        : [`**The turn ended: ${payload.status}.** ${line(payload.message ?? "")}`];
    default:
      return [];
  }
}

export function toMarkdown(session: SessionSummary, events: StoredEvent[]): string {
  const facts = [
    `- Session: ${session.id}`,
    `- Folder: ${line(session.cwd)}`,
    `- Model: ${line(session.model)}`,
    `- Started: ${new Date(session.createdAt).toISOString()}`,
  ];
  const blocks = [
    `# ${line(session.title) || session.id}`,
    facts.join("\n"),
    ...events.flatMap(blocksOf),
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
