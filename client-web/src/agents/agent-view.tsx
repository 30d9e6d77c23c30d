// A subagent's own conversation, with its controls.
import { useState } from "preact/hooks";
import { agentControls } from "#protocol/actions/agents";
import { type SubagentInfo, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/agents";
import {
  Loaded,
  SessionContext,
  hrefOf,
  sessionHref,
  showPanel,
  useApp,
  useRequest,
  useSession,
} from "../app/index.ts";
import { Conversation } from "../conversation/conversation.tsx";
import { Button, Callout, Empty, Form, IconButton, TextField } from "../ui/index.ts";
import { ItemHead } from "../work/parts.tsx";
import { AgentButtons, AgentState, useIsWaiting } from "./agent-row.tsx";

function Followed({ id, label }: { id: string; label: string }) {
  const app = useApp();
  const request = useRequest(
    async (signal) => {
      const context = await app.follow(id);
      if (signal.aborted) context.session.close();
      signal.addEventListener("abort", () => context.session.close());
      return context;
    },
    [id],
  );
  return (
    <div class="work-item">
      <Loaded request={request}>
        {(context) => (
          <SessionContext.Provider key={context} value={context}>
            <Conversation label={label} />
          </SessionContext.Provider>
        )}
      </Loaded>
    </div>
  );
}

interface Props {
  agent: SubagentInfo;
  /** It may have changed since it was listed. */
  onRefused: () => void;
}

function Message({ agent, onRefused }: Props) {
  const { message } = agentControls(useSession());
  const [text, setText] = useState("");
  const { status, description } = agent.task;
  async function send() {
    if (!text.trim()) return;
    setText("");
    await message.run(agent, text).catch((error: unknown) => {
      setText((typed) => text + typed);
      onRefused();
      throw error;
    });
  }
  if (!message.when(agent))
    return (
      <p class="faint small">{status === "queued" ? texts.queuedHint() : texts.notResumable()}</p>
    );
  return (
    <Form class="agent-message row" onSubmit={send}>
      <TextField
        label={texts.messageTo({ agent: oneLine(description) })}
        hideLabel
        placeholder={status === "running" ? texts.steerHint() : texts.followUpHint()}
        value={text}
        onInput={setText}
      />
      <IconButton variant="primary" type="submit" icon="arrowUp" label={texts.send()} />
    </Form>
  );
}

function Agent(props: Props) {
  const context = useSession();
  const { agent } = props;
  const { task, type, model, worktree, continuationId } = agent;
  const title = oneLine(task.description, 200);
  const answer = (
    <Button small onClick={() => showPanel(context)}>
      {texts.answer()}
    </Button>
  );
  return (
    <div class="work-item">
      <ItemHead
        back={{ label: texts.back(), href: sessionHref(context.sessionId, "agents") }}
        title={title}
      >
        <AgentState task={task} />
        <AgentButtons agent={agent} />
      </ItemHead>
      <Followed id={continuationId} label={texts.conversation({ agent: title })} />
      <div class="agent-foot stack">
        {useIsWaiting(task) && (
          <Callout tone="warning" actions={answer}>
            {texts.waitsForYou()}
          </Callout>
        )}
        {task.continuation?.indeterminate && (
          <Callout tone="warning">{texts.indeterminate()}</Callout>
        )}
        <Message {...props} />
        <p class="row faint small">
          <span class="grow truncate">{[type, model].join(" · ")}</span>
          {worktree && (
            <a
              class="truncate"
              href={hrefOf(["worktrees"], { cwd: context.session.state.workspace })}
            >
              {worktree.branch}
            </a>
          )}
        </p>
      </div>
    </div>
  );
}

export function AgentView({ agent, onRefused }: Omit<Props, "agent"> & { agent?: SubagentInfo }) {
  const context = useSession();
  if (agent) return <Agent agent={agent} onRefused={onRefused} />;
  return (
    <Empty icon="agents" title={texts.gone()} hint={texts.goneHint()}>
      <Button onClick={() => showPanel(context, "agents")}>{texts.back()}</Button>
    </Empty>
  );
}
