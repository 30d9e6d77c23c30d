// A turn in plan mode ends with a plan, which awaits the user's answer.
import { ErrorCode, OrcaError } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";

const APPROVED = "The plan is approved. Carry it out.";

export const proposals = (sessions: Sessions): Feature => ({
  turnEnded({ journal }, { turnId, status }) {
    const { settings, queue, parentId } = journal.state;
    if (settings.mode === "plan" && status === "success" && queue.length === 0 && !parentId)
      journal.append("plan.proposed", { turnId });
  },

  methods: {
    async "plan/respond"({ sessionId, env, turnId, decision, mode = "auto-edit" }, peer) {
      const session = await sessions.withEnvironment(sessionId, () => peer.environment(env));
      if (session.state.proposal?.turnId !== turnId) {
        throw new OrcaError(approvalMessages.planAnswered(), ErrorCode.conflict);
      }
      // A broken config would refuse the prompt, and must do so before the plan is spent.
      if (decision === "approve") session.scope();
      session.journal.append("plan.resolved", { turnId, decision });
      if (decision !== "approve") return {};
      session.update({ settings: { mode } });
      const next = session.enqueue({ input: [{ type: "text", text: APPROVED }] });
      await sessions.keepEnvironment(session);
      return { turnId: next };
    },
  },
});
