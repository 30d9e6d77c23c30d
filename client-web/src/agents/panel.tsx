import { type SubagentInfo, type WorkflowRun, isFinished } from "#protocol/core";
import { texts } from "#protocol/messages/app/agents";
import { agentTreeOf, watchTasks } from "#protocol/view/tasks";
import { Loaded, useRoute, useSession } from "../app/index.ts";
import { Button, Empty, Section } from "../ui/index.ts";
import { useLive } from "../work/live.ts";
import { AgentList } from "./agent-row.tsx";
import { AgentView } from "./agent-view.tsx";
import { Run, startWorkflow } from "./workflows.tsx";
import "./agents.css";

function Tree({ subagents, runs }: { subagents: SubagentInfo[]; runs: WorkflowRun[] }) {
  const context = useSession();
  const roots = agentTreeOf(subagents);
  const byId = new Map(roots.map((agent) => [agent.continuationId, agent]));
  const own = roots.filter((agent) => !runs.some(({ task }) => task.id === agent.task.ownerId));
  const start = (
    <Button small icon="play" onClick={() => startWorkflow(context)}>
      {texts.runWorkflow()}
    </Button>
  );
  if (roots.length + runs.length === 0)
    return (
      <Empty icon="agents" title={texts.none()} hint={texts.noneHint()}>
        {start}
      </Empty>
    );
  return (
    <div class="work-page stack">
      {own.length > 0 && (
        <Section title={texts.subagents()}>
          <div class="agent-tree card">
            <AgentList agents={own} />
          </div>
        </Section>
      )}
      <Section title={texts.workflows()} actions={start}>
        {runs.map((run, index) => (
          <Run
            key={run.task.id}
            run={run}
            agents={byId}
            startsOpen={index === 0 || !isFinished(run.task.status)}
          />
        ))}
      </Section>
    </div>
  );
}

export function AgentsPanel() {
  const { app, client, session, sessionId } = useSession();
  const { agent: id } = useRoute().query;
  const request = useLive(
    async () => {
      const [{ subagents }, { runs }] = await Promise.all([
        client.persist("subagent/list", { sessionId }),
        client.persist("workflow/list", { ...app.folderParams, sessionId }),
      ]);
      return { subagents, runs };
    },
    [sessionId],
    (onChange) => watchTasks(session, onChange),
  );
  return (
    <Loaded request={request}>
      {(tree) =>
        id ? (
          <AgentView
            key={id}
            agent={tree.subagents.find(({ continuationId }) => continuationId === id)}
            onRefused={request.reload}
          />
        ) : (
          <Tree {...tree} />
        )
      }
    </Loaded>
  );
}
