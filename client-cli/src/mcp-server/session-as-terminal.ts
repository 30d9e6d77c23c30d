// An Orca session, read, waited for and answered as if it were an agent in a terminal.
import {
  type Client,
  OrcaError,
  type SessionState,
  type Snapshot,
  type StoredEvent,
  openFeed,
  statusOf,
  textOfInput,
  uniqueKey,
} from "#protocol";
import { answerTo, describeApproval, describeQuestion } from "../asks.ts";
import { replyTextOf } from "../history.ts";
import { unless } from "../interruption.ts";
import { oneLine } from "../output.ts";
import { type Call, requireExec } from "./tool.ts";

const PAGE_LENGTH = 24_000;
const MAX_TARGET_LENGTH = 200;

async function snapshotOf(client: Client, sessionId: string): Promise<Snapshot & { seq: number }> {
  const { seq, snapshot } = await client.persist("session/attach", { sessionId });
  return { seq, ...(snapshot as Snapshot) };
}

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

function lineOf({ type, payload }: StoredEvent): string {
  if (type === "turn.started" || type === "turn.steered") return `> ${textOfInput(payload.input)}`;
  if (type === "model.response.completed") return replyTextOf(payload);
  if (type === "tool.call.requested")
    return `[${oneLine(`${payload.name} ${payload.target}`, MAX_TARGET_LENGTH)}]`;
  if (type === "tool.call.completed" && payload.error)
    return `[${payload.status}: ${oneLine(payload.error, MAX_TARGET_LENGTH)}]`;
  if (type === "turn.completed" && payload.status !== "success")
    return `[The turn ended: ${payload.status}. ${payload.message ?? ""}]`;
  return "";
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
  let { events, nextBeforeSeq: beforeSeq } = history;
  while (cursor !== undefined && beforeSeq !== undefined && beforeSeq > cursor + 1) {
    const page = await client.persist("session/history", { sessionId, beforeSeq, limit: 2000 });
    [events, beforeSeq] = [[...page.events, ...events], page.nextBeforeSeq];
  }
  const lines = events
    .filter((event) => event.seq > (cursor ?? 0))
    .map((event) => ({ seq: event.seq, text: lineOf(event) }))
    .filter(({ text }) => text);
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
  const { env } = call.site;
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
  const prompt = {
    sessionId,
    input: [{ type: "text" as const, text }],
    idempotencyKey: uniqueKey(),
    env,
  };
  await client.persist(interrupt ? "turn/start" : "turn/steer", prompt);
  return { sessionId, did: "prompted" };
}
