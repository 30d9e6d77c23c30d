// Subagents and workflows in the conversation, and under it.
import { useEffect } from "preact/hooks";
import { type CallItem, oneLine, summaryOfCall } from "#protocol/core";
import { texts } from "#protocol/messages/app/agents";
import { sessionHref, useSession } from "../app/index.ts";
import { Markdown } from "../content/index.ts";
import { CallCard } from "../conversation/call-card.tsx";
import { Fold } from "../conversation/fold.tsx";
import { List, ListRow, attempt } from "../ui/index.ts";
import { useActivity } from "./activity.ts";
import "../work/work.css";

/** A card may be in a subagent's own conversation, and the tree is the root's. */
function TreeLink({ agent }: { agent?: string }) {
  const { app, sessionId } = useSession();
  return (
    <a
      class="work-link"
      href={sessionHref(app.context?.sessionId ?? sessionId, "agents", { agent })}
    >
      {agent ? texts.openConversation() : texts.openTree()}
    </a>
  );
}

export function AgentCard({ call }: { call: CallItem }) {
  const { state } = useSession().session;
  const { request, result, phase } = call;
  const { title, target, tone, remark, output } = summaryOfCall(call, state.cwd);
  const details = result?.details?.kind === "subagent" ? result.details : undefined;
  // Until there is a result, only its description ties a call to its task.
  const [task, twin] = state.tasks.filter(({ id, type, description }) =>
    details
      ? id === details.taskId
      : phase === "running" && type === "subagent" && description === request.target,
  );
  const own = twin ? undefined : task;
  const activity = useActivity(own?.id);
  const isInBackground = result?.status === "running";
  return (
    <Fold
      icon="agents"
      title={title}
      target={oneLine([target, activity].filter(Boolean).join(" · "), 300)}
      tone={tone === "success" || (isInBackground && !task) ? "faint" : tone}
      outcome={remark}
      isWorking={phase === "running" || task !== undefined}
    >
      {output.trim() && !isInBackground && (
        <div class="reasoning">
          <Markdown text={output} />
        </div>
      )}
      <TreeLink agent={details?.continuationId ?? own?.continuation?.continuationId} />
    </Fold>
  );
}

export const WorkflowCard = ({ call }: { call: CallItem }) => (
  <>
    <CallCard call={call} />
    {call.phase !== "requested" && <TreeLink />}
  </>
);

export function AtWork() {
  const { session, sessionId } = useSession();
  useEffect(() => void attempt(() => session.loadAgents()), [session]);
  const countOf = (wanted: string) =>
    session.state.tasks.filter(({ type }) => type === wanted).length;
  const [agents, workflows] = [countOf("subagent"), countOf("workflow")];
  const counts = [
    agents > 0 && texts.atWork({ count: agents }),
    workflows > 0 && texts.workflowsAtWork({ count: workflows }),
  ];
  return (
    <div class="work-dock card">
      <List>
        <ListRow
          icon="agents"
          title={counts.filter(Boolean).join(" · ")}
          meta={texts.openTree()}
          href={sessionHref(sessionId, "agents")}
        />
      </List>
    </div>
  );
}
