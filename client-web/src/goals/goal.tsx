import { budgetIn, changeGoal, goalLooks, spendingOf } from "#protocol/actions/goal";
import { type Goal, OrcaError, confirm, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/goals";
import { words } from "#protocol/messages/app/work";
import { names } from "#protocol/messages/app/work-names";
import { texts as common } from "#protocol/messages/common/goal";
import { goalCards } from "#protocol/messages/common/goal-cards";
import { heads } from "#protocol/messages/common/heads";
import { type Context, useSession } from "../app/index.ts";
import { Fold, Output } from "../conversation/fold.tsx";
import { Badge, Button, Icon, IconButton, TextField, showDialog } from "../ui/index.ts";
import { FormDialog, useFields } from "../work/form-dialog.tsx";
import "./goals.css";

/** Without `goal`, it sets one. */
function GoalDialog({
  context,
  goal,
  close,
}: {
  context: Context;
  goal?: Goal;
  close: () => void;
}) {
  const { app, client, session, sessionId } = context;
  const { values, bind } = useFields({ objective: goal?.objective ?? "", budget: "" });
  const resumes = goal?.status === "budget_exhausted" && values.budget.trim() !== "";
  async function save() {
    const [objective, budget] = [values.objective.trim(), values.budget.trim()];
    if (!objective) throw new OrcaError(texts.noObjective());
    const request = { sessionId, env: app.env, tokenBudget: budget ? budgetIn(budget) : undefined };
    session.showLatest();
    if (!goal) return client.request("goal/set", { ...request, objective });
    return client.request("goal/update", {
      ...request,
      // Given again, it would be told to the model again.
      objective: objective === goal.objective ? undefined : objective,
      status: resumes ? "active" : undefined,
    });
  }
  return (
    <FormDialog
      title={goal ? names.editGoal() : names.setGoal()}
      action={resumes ? texts.saveAndResume() : goal ? words.save() : texts.start()}
      onSubmit={save}
      close={close}
    >
      <TextField
        label={heads.objective()}
        hint={texts.objectiveHint()}
        rows={4}
        autofocus
        {...bind("objective")}
      />
      <TextField
        label={common.budgetTitle()}
        hint={goal ? texts.budgetKeptHint({ tokens: spendingOf(goal) }) : texts.budgetHint()}
        {...bind("budget")}
      />
    </FormDialog>
  );
}

function edit(context: Context): void {
  const { goal } = context.session.state;
  const open = goal?.status === "complete" ? undefined : goal;
  void showDialog((close) => <GoalDialog context={context} goal={open} close={() => close()} />);
}

export const goalCommand = (context: Context, argument: string) =>
  argument ? changeGoal(context, argument) : edit(context);

async function clear(context: Context): Promise<void> {
  const question = { title: texts.clearTitle(), body: texts.clearBody(), action: common.clear() };
  if (await confirm(context.app, question)) await changeGoal(context, "clear");
}

export function GoalBar({ goal }: { goal: Goal }) {
  const context = useSession();
  const { status, objective, reason, rounds, tokensUsed, tokenBudget } = goal;
  const [label, tone] = goalLooks[status];
  const isActive = status === "active";
  return (
    <section class="goal card" aria-label={texts.goal()} data-tone={tone}>
      <div class="row">
        <Icon name="target" />
        <span class="grow truncate" title={objective}>
          {oneLine(objective, 300)}
        </span>
        {status !== "budget_exhausted" && (
          <IconButton
            small
            icon={isActive ? "pause" : "play"}
            label={isActive ? common.pause() : common.resume()}
            onClick={() => changeGoal(context, isActive ? "pause" : "resume")}
          />
        )}
        <IconButton small icon="pencil" label={common.edit()} onClick={() => edit(context)} />
        <IconButton small icon="trash" label={common.clear()} onClick={() => clear(context)} />
      </div>
      <div class="goal-progress row wrap faint small">
        <Badge tone={tone}>{label}</Badge>
        {rounds > 0 && <span>{texts.rounds({ count: rounds })} ·</span>}
        <span>{spendingOf(goal)}</span>
        {tokenBudget && (
          <progress aria-label={common.budgetTitle()} value={tokensUsed} max={tokenBudget} />
        )}
        {status === "budget_exhausted" && (
          <Button small onClick={() => edit(context)}>
            {texts.raiseBudget()}
          </Button>
        )}
      </div>
      {reason && (
        <p class="goal-progress truncate muted small" title={reason}>
          {oneLine(reason, 300)}
        </p>
      )}
    </section>
  );
}

export function GoalCard({ goal }: { goal?: Goal }) {
  if (!goal) return <p class="notice">{goalCards.cleared()}</p>;
  const { status, reason, objective } = goal;
  return (
    <Fold
      icon="target"
      title={goalCards.card({ status })}
      target={spendingOf(goal)}
      tone={goalLooks[status][1]}
      startsOpen={status !== "paused" && Boolean(reason)}
    >
      <Output text={reason ?? objective} />
    </Fold>
  );
}
