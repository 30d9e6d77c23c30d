import { agentControls } from "#protocol/actions/agents";
import { type SubagentInfo, type TaskInfo, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/agents";
import { words } from "#protocol/messages/app/work";
import { sessionStatuses } from "#protocol/messages/common/states/session";
import type { AgentNode } from "#protocol/view/tasks";
import { sessionHref, useSession } from "../app/index.ts";
import { Badge, IconButton, List, ListRow } from "../ui/index.ts";
import { Paged, TaskState } from "../work/parts.tsx";
import { useActivity } from "./activity.ts";

export function useIsWaiting({ continuation }: TaskInfo): boolean {
  const { approvals, questions } = useSession().session.state;
  return [...approvals, ...questions].some(
    ({ origin }) => origin && origin === continuation?.continuationId,
  );
}

export const AgentState = ({ task }: { task: TaskInfo }) =>
  useIsWaiting(task) ? (
    <Badge tone="warning">{sessionStatuses.waiting()}</Badge>
  ) : (
    <TaskState task={task} />
  );

export function AgentButtons({ agent }: { agent: SubagentInfo }) {
  const { stop, resume, retry } = agentControls(useSession());
  const buttons = [
    { icon: "play", label: words.resume(), ...resume },
    { icon: "refresh", label: texts.retry(), ...retry },
    { icon: "stop", label: words.stop(), ...stop },
  ] as const;
  return (
    <>
      {buttons
        .filter(({ when }) => when(agent))
        .map(({ icon, label, run }) => (
          <IconButton small icon={icon} label={label} onClick={() => run(agent)} />
        ))}
    </>
  );
}

/** `agent` is absent for a call that the list of subagents has yet to name. */
export function AgentRow({ task, agent }: { task: TaskInfo; agent?: AgentNode }) {
  const { sessionId } = useSession();
  const activity = useActivity(task.id);
  return (
    <>
      <ListRow
        title={oneLine(task.description, 200)}
        detail={
          activity ||
          [agent?.type, agent?.model, agent?.worktree?.branch].filter(Boolean).join(" · ")
        }
        meta={<AgentState task={task} />}
        href={agent && sessionHref(sessionId, "agents", { agent: agent.continuationId })}
        actions={agent && <AgentButtons agent={agent} />}
      />
      {agent && agent.children.length > 0 && (
        <li class="agent-branch">
          <AgentList agents={agent.children} />
        </li>
      )}
    </>
  );
}

export const AgentList = ({ agents }: { agents: AgentNode[] }) => (
  <List>
    <Paged items={agents}>
      {(agent) => <AgentRow key={agent.continuationId} task={agent.task} agent={agent} />}
    </Paged>
  </List>
);
