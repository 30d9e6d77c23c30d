import { useLayoutEffect } from "preact/hooks";
import { answerProposal } from "#protocol/actions/proposal";
import { interruptTurn } from "#protocol/core";
import { texts } from "#protocol/messages/app/asks";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { type Feature, useSession } from "../app/index.ts";
import { Button } from "../ui/index.ts";
import { ApprovalCard } from "./approval-card.tsx";
import { AskCard } from "./ask-card.tsx";
import { ProposalCard } from "./proposal-card.tsx";
import { QuestionsCard } from "./questions-card.tsx";

function CutOff() {
  const context = useSession();
  const { app, client, sessionId } = context;
  return (
    <AskCard icon="pause" tone="warning" title={conversationTexts.cutOffTitle()}>
      <p class="muted">{conversationTexts.cutOffBody()}</p>
      <div class="ask-actions row">
        <Button onClick={() => interruptTurn(context)}>{conversationTexts.stopTurn()}</Button>
        <Button
          variant="primary"
          onClick={() => client.request("turn/continue", { sessionId, env: app.env })}
        >
          {texts.continue()}
        </Button>
      </div>
    </AskCard>
  );
}

/** The first thing that the session waits for. */
function Waiting() {
  const context = useSession();
  const { session, sessionId } = context;
  const { approvals, questions, proposal, turn, cwd } = session.state;
  const [[approval], [set]] = [approvals, questions];
  const waitingId = approval?.id ?? set?.id ?? proposal?.turnId;
  // A card that is answered takes the focus with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) session.focusComposer();
  }, [waitingId]);
  if (approval)
    return (
      <ApprovalCard
        key={approval.id}
        sessionId={sessionId}
        cwd={cwd}
        approval={approval}
        count={approvals.length}
      />
    );
  if (set) return <QuestionsCard key={set.id} sessionId={sessionId} set={set} />;
  if (proposal)
    return <ProposalCard onAnswer={(mode) => answerProposal(context, proposal.turnId, mode)} />;
  return turn?.suspended ? <CutOff /> : null;
}

export const asks: Feature = {
  slots: { dock: Waiting },
  actions() {
    const card = document.querySelector<HTMLElement>(".ask");
    return card
      ? [{ label: texts.goTo(), icon: "shield", shortcut: "mod+.", run: () => card.focus() }]
      : [];
  },
};
