import type { Client } from "../client/client.ts";
import { snapshotOf } from "../client/follow.ts";
import type { Result } from "../wire/methods/index.ts";

export type InboxItem = Result<"inbox/list">["items"][number];

/** The list has a line for each item; the session has the whole of it, until it is answered. */
export async function detailsOf(client: Client, { id, sessionId, kind }: InboxItem) {
  if (kind === "message") return {};
  const { state } = await snapshotOf(client, sessionId);
  return {
    cwd: state.cwd,
    approval: state.approvals.find((approval) => approval.id === id),
    questions: state.questions.find((set) => set.id === id),
    plan: state.proposal?.turnId === id ? (state.lastTurn?.answer ?? "") : undefined,
  };
}
