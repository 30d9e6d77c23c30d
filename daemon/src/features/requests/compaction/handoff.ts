// The one message that takes the place of a compacted conversation.
import type { SessionState, TurnStatus } from "#protocol";
import { cutMiddle } from "../../../base/text.ts";
import type { CallResult, ConversationRecord, Request } from "./record.ts";

/** Of the room that the conversation has before it is compacted again. */
const shares = { finishedRequests: 0.25, results: 0.12, summary: 0.15, files: 0.03 };
const SHORTEST_REQUEST_BYTES = 400;
const MAX_CALL_BYTES = 300;

const INTRODUCTION =
  "The conversation so far was compacted to make room. Below are Orca's exact record and your own summary. " +
  "Where they differ, the record is right. Go on with the request that is in progress, if any; do not redo finished ones. " +
  "Read a file again before you rely on its content.";

const sizeOf = (text: string) => Buffer.byteLength(text);
const section = (title: string, lines: (string | undefined)[]) =>
  lines.some(Boolean) ? `# ${title}\n${lines.filter(Boolean).join("\n")}` : "";

/** The largest size that texts can be cut to for all of them to fit. Short ones stay whole. */
function fairShare(texts: string[], room: number): number {
  const sizes = texts.map(sizeOf).sort((a, b) => a - b);
  let left = room;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

function stateOf(status: TurnStatus | undefined): string {
  if (status === undefined) return "in progress";
  if (status === "success") return "finished";
  return status === "cancelled" ? "interrupted by the user" : `ended: ${status}`;
}

/** Word for word. Only ended requests that cannot fit are cut: the longest first, then the oldest. */
function requestLines(requests: Request[], room: number): string[] {
  const ended = requests.filter(({ status }) => status !== undefined);
  const share = fairShare(
    ended.map(({ text }) => text),
    room,
  );
  const maxBytes = Math.max(share, SHORTEST_REQUEST_BYTES);
  let left = room;
  const dropped =
    share >= SHORTEST_REQUEST_BYTES
      ? 0
      : ended.findLastIndex(({ text }) => (left -= Math.min(sizeOf(text), maxBytes)) < 0) + 1;
  return [
    dropped > 0 ? `(${dropped} earlier requests are left out.)` : "",
    ...requests.slice(dropped).map(({ text, status, source }) => {
      const from = source ? ` from="${source}"` : "";
      const words = status === undefined ? text : cutMiddle(text, maxBytes);
      return `<request state="${stateOf(status)}"${from}>\n${words}\n</request>`;
    }),
  ];
}

function resultLines(results: CallResult[], room: number): string[] {
  const maxBytes = fairShare(
    results.map(({ output }) => output),
    room,
  );
  return results.map(({ call, status, output }) => {
    const name = JSON.stringify(cutMiddle(call, MAX_CALL_BYTES));
    return `<result call=${name} status="${status}">\n${cutMiddle(output, maxBytes)}\n</result>`;
  });
}

export interface HandoffParts {
  record: ConversationRecord;
  state: SessionState;
  changedFiles: string[];
  summary: string;
}

export function handoffOf(
  { record, state: { plan, goal, tasks }, changedFiles, summary }: HandoffParts,
  roomBytes: number,
): string {
  const room = (part: keyof typeof shares) => Math.floor(roomBytes * shares[part]);
  const files = [...new Set([...record.editedFiles, ...changedFiles])].join("\n");
  const sections = [
    INTRODUCTION,
    section("Still in force", [...record.standingNotes.values()]),
    section("Your summary", [cutMiddle(summary.trim(), room("summary"))]),
    section("Changed files", [cutMiddle(files, room("files"))]),
    section(
      "Running tasks",
      tasks.map(({ id, type, description }) => `task_id: ${id} (${type}) ${description}`),
    ),
    section("Latest results", resultLines(record.results, room("results"))),
    section("Plan", plan?.plan.map(({ step, status }) => `- [${status}] ${step}`) ?? []),
    section("Goal", [goal?.status === "active" ? goal.objective : undefined]),
    section("The user's requests", requestLines(record.requests, room("finishedRequests"))),
  ];
  return sections.filter(Boolean).join("\n\n");
}
