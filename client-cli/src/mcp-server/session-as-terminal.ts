// An Orca session, read, waited for and answered as if it were an agent in a terminal.
// untranslated: a model reads all of this file's text.
import {
  type ItemChange,
  OrcaError,
  type SessionState,
  answerTo,
  callLineOf,
  itemChanges,
  oneLine,
  openFeed,
  readHistory,
  replyTextOf,
  sendPrompt,
  snapshotOf,
  statusOf,
  textOfInput,
} from "#protocol";
import { describeApproval, describeQuestion } from "../asks.ts";
import { unless } from "../interruption.ts";
import { type Call, requireExec } from "./tool.ts";

const PAGE_LENGTH = 24_000;
const MAX_TARGET_LENGTH = 200;

function standingOf(state: SessionState) {
  const { approvals, questions, lastTurn } = state;
  const status = statusOf(state);
  const [approval] = approvals;
  const asked = approval
    ? describeApproval(approval)
    : questions[0]?.questions.map(describeQuestion).join("\n\n");
  return {
    sessionId: state.id,
    status,
    waitsFor: asked?.slice(0, PAGE_LENGTH).toWellFormed(),
    lastTurn:
      status === "idle" && lastTurn
        ? { status: lastTurn.status, message: lastTurn.message }
        : undefined,
  };
}

function lineOf({ item }: ItemChange): string {
  if (item.kind === "prompt") return `> ${textOfInput(item.input)}`;
  if (item.kind === "reply") return replyTextOf(item);
  if (item.kind === "call") {
    const { phase, result } = item;
    if (phase === "requested") return `[${callLineOf(item, MAX_TARGET_LENGTH)}]`;
    return result?.error ? `[${result.status}: ${oneLine(result.error, MAX_TARGET_LENGTH)}]` : "";
  }
  const end = item.kind === "event" && item.event.type === "turn.completed" && item.event.payload;
  return end && end.status !== "success"
    ? `[The turn ended: ${end.status}. ${end.message ?? ""}]`
    : "";
}

/** As many lines as fit a page, and at least one. */
function firstPage<Line extends { text: string }>(lines: Line[]): Line[] {
  let length = 0;
  return lines.filter(
    ({ text }, index) => (length += text.length + 1) <= PAGE_LENGTH || index === 0,
  );
}

/** From `cursor` on or, without one, the latest part. The cursor is an event's `seq`. */
export async function readSession({ client }: Call, sessionId: string, cursor: number | undefined) {
  const { seq, state, history } = await snapshotOf(client, sessionId);
  const events = await readHistory(client, sessionId, history, cursor ?? Infinity);
  const changesOf = itemChanges(({ type }) => type === "turn.completed");
  const lines = events
    .flatMap((event) =>
      changesOf(event).map((change) => ({ seq: event.seq, text: lineOf(change) })),
    )
    .filter((line) => line.text && line.seq > (cursor ?? 0));
  const shown = cursor === undefined ? firstPage(lines.toReversed()).reverse() : firstPage(lines);
  const more = cursor !== undefined && shown.length < lines.length;
  const text = shown.map((line) => line.text).join("\n");
  return { ...standingOf(state), text, cursor: more ? shown.at(-1)?.seq : seq, more };
}

/** `tui-idle` also returns when the session waits for an answer. */
export async function waitForSession(
  { client }: Call,
  sessionId: string,
  goal: "exit" | "tui-idle",
  timeoutMs: number,
) {
  const deadline = AbortSignal.timeout(timeoutMs);
  const feed = await openFeed(client, sessionId);
  let state = feed.initial;
  const isBusy = () =>
    statusOf(state) === "running" || (goal === "exit" && statusOf(state) === "waiting");
  try {
    while (isBusy()) ({ state } = await unless(deadline, feed.next()));
  } catch (error) {
    if (!deadline.aborted) throw error;
  } finally {
    feed.stop();
  }
  return { ...standingOf(state), timedOut: isBusy() };
}

/** The text answers what the session waits for. If it waits for nothing, the text is a prompt. */
export async function sendToSession(
  call: Call,
  sessionId: string,
  text: string,
  interrupt = false,
) {
  const { client } = call;
  const { env } = call.folderParams;
  const { state } = await snapshotOf(client, sessionId);
  const words = text.trim();
  if (!words && !interrupt) throw new OrcaError("Give a session a text, or interrupt it.");
  if (words && state.settings.mode === "full-auto")
    requireExec(call, "Instructing a full-auto session");
  if (interrupt) await client.request("turn/interrupt", { sessionId });
  if (!words) return { sessionId, did: "interrupted" };

  const [approval] = interrupt ? [] : state.approvals;
  const [asked] = interrupt ? [] : state.questions;
  if (approval) {
    const isYes = /^(y|yes|allow|approve)$/i.test(words);
    if (isYes) requireExec(call, "Approving a call in the user's place");
    const verdict = isYes
      ? ({ decision: "allow" } as const)
      : ({ decision: "deny", note: words } as const);
    await client.request("approval/respond", { sessionId, id: approval.id, env, ...verdict });
    return { sessionId, did: isYes ? "allowed" : "denied" };
  }
  if (asked) {
    const { id, questions } = asked;
    const replies = questions.length > 1 ? words.split(/\r?\n/) : [words];
    if (replies.length !== questions.length)
      throw new OrcaError(`There are ${questions.length} questions. Give one line for each.`);
    const answers = questions.map((question, index) =>
      answerTo(question, replies[index]?.trim() ?? ""),
    );
    await client.request("question/respond", { sessionId, id, answers, env });
    return { sessionId, did: "answered" };
  }
  await sendPrompt(
    client,
    { sessionId, input: text, env },
    interrupt ? "turn/start" : "turn/steer",
  );
  return { sessionId, did: "prompted" };
}
