import { type SubagentInfo, isFinished } from "#protocol";
import { agentControls } from "#protocol/actions/agents";
import { heads } from "#protocol/messages/common/heads";
import { texts } from "#protocol/messages/tui/agents";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { watchTasks } from "#protocol/view/tasks";
import type { Context, Extension } from "../app/extension.ts";
import { showConversation } from "../panels/conversation.ts";
import { type PickerAction, pick } from "../panels/picker.ts";
import { ask } from "../panels/prompt.ts";
import { shortPath } from "../text/short-path.ts";
import { type Line, fields, joined, muted, spaces, span, wrap } from "../text/styled.ts";
import { taskMark, taskState } from "./task-rows.ts";

const list = async ({ client, sessionId }: Context) =>
  (await client.persist("subagent/list", { sessionId })).subagents;

function controls(context: Context): PickerAction<SubagentInfo>[] {
  const { app } = context;
  const { stop, resume, retry, message } = agentControls(context);
  return [
    { key: "ctrl+s", label: keyHints.stop(), ...stop },
    { key: "ctrl+r", label: keyHints.resume(), ...resume },
    { key: "ctrl+t", label: keyHints.retry(), ...retry },
    {
      key: "ctrl+f",
      label: keyHints.followUp(),
      when: message.when,
      async run(agent) {
        const text = await ask(app, {
          title: texts.followUpTitle({ agent: agent.task.description }),
        });
        if (!text) return;
        await message.run(agent, text).catch((error: unknown) => {
          // What the user wrote is not lost with the refusal.
          app.composer.remember(text);
          throw error;
        });
      },
    },
  ];
}

function standing({ task }: SubagentInfo): Line {
  const { resumable, indeterminate } = task.continuation ?? {};
  return joined([
    taskState(task),
    ...(isFinished(task.status)
      ? [[muted(resumable ? texts.resumable() : texts.notResumable())]]
      : []),
    ...(indeterminate ? [[span(texts.indeterminate(), { color: "warning" })]] : []),
  ]);
}

function details({ session }: Context, agent: SubagentInfo, width: number): Line[] {
  const { type, model, worktree, continuationId, task } = agent;
  const activity = session.agents.running.get(task.id)?.activity;
  const pairs: [string, string | Line | undefined][] = [
    [heads.status(), standing(agent)],
    [heads.doing(), activity],
    [heads.agent(), `${type} · ${model} · ${continuationId}`],
    [heads.attempt(), task.continuation?.attemptId],
    [heads.checkpoint(), task.continuation?.checkpointId ?? texts.noCheckpoint()],
    [
      heads.worktree(),
      worktree && texts.worktree({ branch: worktree.branch, path: shortPath(worktree.path) }),
    ],
  ];
  return fields(
    pairs.flatMap(([label, value]) => (value ? [[label, value]] : [])),
    width,
  );
}

/** A subagent's conversation, with its controls. */
export async function openAgent(context: Context, continuationId: string): Promise<void> {
  const { app, session } = context;
  const find = async () =>
    (await list(context)).find((each) => each.continuationId === continuationId);
  let agent = await find();
  const refresh = async () => (agent = await find());
  const stop = watchTasks(session, () => app.attempt(refresh));
  await showConversation(app, {
    sessionId: continuationId,
    title: agent?.task.description ?? heads.agent(),
    head: (width) => (agent ? wrap(joined([[muted(agent.type)], standing(agent)]), width) : []),
    keys: () =>
      controls(context).flatMap((control) => {
        const seen = agent;
        if (!seen || !control.when?.(seen)) return [];
        const run = () => Promise.resolve(control.run(seen)).finally(refresh);
        return [{ key: control.key, label: control.label, run }];
      }),
  }).finally(stop);
}

async function showAgents(context: Context): Promise<void> {
  await pick<SubagentInfo>(context.app, {
    title: texts.title(),
    fullScreen: true,
    items: () => list(context),
    row: ({ continuationId, depth, task }) => ({
      id: continuationId,
      label: [spaces(2 * (depth - 1)), taskMark(task), span(task.description)],
      detail: taskState(task),
    }),
    preview: (agent, width) => details(context, agent, width),
    actions: [
      {
        key: "enter",
        label: keyHints.open(),
        run: (agent) => openAgent(context, agent.continuationId),
      },
      ...controls(context),
    ],
    empty: texts.none(),
    watch: (reload) => watchTasks(context.session, reload),
  });
}

export const agents: Extension = {
  commands: { agents: showAgents },
  callCards: {
    // While it works, its summary at the end of the transcript stands for it.
    subagent: ({ phase }) => (phase === "running" ? [] : undefined),
  },
};
