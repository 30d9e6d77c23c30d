import { names } from "#protocol/messages/app/work-names";
import { type Context, type Feature, showPanel, useSession } from "../app/index.ts";
import { lazy } from "../ui/index.ts";

const cards = () => import("./cards.tsx");
const AtWork = lazy(async () => (await cards()).AtWork);
const AgentCard = lazy(async () => (await cards()).AgentCard);
const WorkflowCard = lazy(async () => (await cards()).WorkflowCard);

const show = (context: Context) => showPanel(context, "agents");

export const agents: Feature = {
  panels: {
    agents: {
      title: names.agents,
      icon: "agents",
      order: 30,
      View: lazy(async () => (await import("./panel.tsx")).AgentsPanel),
    },
  },
  commands: { agents: show, workflows: show },
  slots: {
    dock: () =>
      useSession().session.state.tasks.some(({ type }) => /subagent|workflow/.test(type)) ? (
        <AtWork />
      ) : null,
  },
  callCards: {
    subagent: (call) => <AgentCard call={call} />,
    Workflow: (call) => <WorkflowCard call={call} />,
  },
};
