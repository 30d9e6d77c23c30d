// Answering the plan that a turn in plan mode ended with.
import { texts } from "../messages/common/proposal.ts";
import type { Params } from "../wire/methods/index.ts";
import type { ActionContext, Choosing, Shell } from "./context.ts";

export type WorkMode = Params<"plan/respond">["mode"];

export const proposalQuestion = (): Choosing<WorkMode> => ({
  title: texts.title(),
  initial: "auto-edit",
  choices: [
    { label: texts.autoEdit(), value: "auto-edit" },
    { label: texts.suggest(), value: "suggest" },
    { label: texts.keepPlanning(), value: undefined },
  ],
});

/** Without a mode to work in, the plan is turned down. */
export function answerPlan(
  { client, env }: Pick<Shell, "client" | "env">,
  plan: { sessionId: string; turnId: string },
  mode: WorkMode,
) {
  const decision = mode ? "approve" : "keep_planning";
  return client.request("plan/respond", { ...plan, decision, mode, env });
}

/** The same, for the session on show. */
export function answerProposal(
  { app, session, sessionId }: ActionContext,
  turnId: string,
  mode: WorkMode,
) {
  if (mode) session.showLatest();
  return answerPlan(app, { sessionId, turnId }, mode);
}
