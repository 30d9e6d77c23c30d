import { names } from "#protocol/messages/app/work-names";
import { type Context, type Feature, useSession } from "../app/index.ts";
import { lazy } from "../ui/index.ts";

const views = () => import("./goal.tsx");
const GoalBar = lazy(async () => (await views()).GoalBar);
const GoalCard = lazy(async () => (await views()).GoalCard);

const goal = async (context: Context, argument = "") =>
  (await views()).goalCommand(context, argument);

function Dock() {
  const { goal: current } = useSession().session.state;
  return current && current.status !== "complete" ? <GoalBar goal={current} /> : null;
}

export const goals: Feature = {
  commands: { goal },
  slots: { dock: Dock },
  sessionActions(context) {
    const { status = "complete" } = context.session.state.goal ?? {};
    const label = status === "complete" ? names.setGoal() : names.editGoal();
    return [{ label, icon: "target", run: () => goal(context) }];
  },
  eventCards: {
    "goal.updated": ({ goal: changed }) =>
      changed?.status === "active" ? undefined : <GoalCard goal={changed} />,
  },
};
