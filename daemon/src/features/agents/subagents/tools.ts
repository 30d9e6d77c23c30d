import Type from "typebox";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { flag, oneOf, optional, text } from "#protocol/wire/schema";
import { abortable } from "../../../base/async.ts";
import { type RunningCall, type Tool, type ToolResult, defineTool } from "../../../tools/tool.ts";
import { findAgent } from "./definitions.ts";
import type { Subagents } from "./subagents.ts";

const Parameters = Type.Object({
  description: text("A few words"),
  prompt: text("The whole task: it sees nothing else"),
  subagent_type: optional(text()),
  model: optional(text("A model, or local, flash, mid or frontier")),
  background: optional(flag()),
  isolation: optional(oneOf("none", "worktree")),
  schema: optional(Type.Object({}, { description: "JSON Schema of its answer" })),
  resume_from: optional(text("A continuation_id")),
});

export function subagentTools(subagents: Subagents): Tool[] {
  async function delegate({
    args,
    turn,
    taskId,
    mode,
  }: RunningCall<Type.Static<typeof Parameters>>): Promise<ToolResult> {
    const { description, prompt, model, background, isolation, schema } = args;
    const task = await subagents.launch({
      taskId,
      parent: turn,
      ownerId: turn.id,
      mode,
      unattended: turn.options.unattended,
      type: args.subagent_type,
      resumeFrom: args.resume_from,
      description,
      prompt,
      model,
      background,
      isolation,
      schema,
    });
    const continuationId = task.continuation?.continuationId ?? "";
    const footer = `${background ? `task_id: ${taskId}\n` : ""}continuation_id: ${continuationId}`;
    const details = { kind: "subagent", taskId, continuationId, footer } as const;
    if (background) {
      const output = `It works in the background; its report will come as a message.\n${footer}`;
      return { status: "running", output, details };
    }
    const outcome = subagents.outcome(taskId);
    await abortable(outcome, turn.signal).catch(() =>
      subagents.parts.runtime.tasks.cancel(taskId, turnMessages.parentInterrupted()),
    );
    const { status, report } = await outcome;
    return { status: status === "queued" ? "running" : status, output: report, details };
  }

  const subagent = defineTool({
    name: "subagent",
    description:
      "Hand a self-contained task to an agent with a fresh context, and get its report. Several in one reply run together.",
    parameters: Parameters,
    listed: true,
    concurrent: true,
    waits: true,
    async intent({ description, subagent_type: type, resume_from: resumeFrom }, turn) {
      const agent = resumeFrom
        ? subagents.findOwn(resumeFrom, turn.sessionId).agent
        : await findAgent(turn, type);
      return {
        action: "agent",
        target: description,
        childMode: agent.readOnly ? "plan" : turn.journal.state.settings.mode,
      };
    },
    preview: ({ args }) => args.prompt,
    run: delegate,
    resume: delegate,
  });

  const subagentMessage = defineTool({
    name: "subagent_message",
    description: "Send further instructions to a subagent that is running in the background.",
    parameters: Type.Object({ task_id: text(), message: text() }),
    intent({ task_id: id }, turn) {
      const { mode } = subagents.parts.sessions.get(subagents.findOwn(id, turn.sessionId).id).state
        .settings;
      return { action: "agent", target: id, childMode: mode };
    },
    run({ args, turn }) {
      subagents.steer(subagents.findOwn(args.task_id, turn.sessionId), args.message);
      return Promise.resolve({ output: "It will read the message at its next step." });
    },
  });

  return [subagent, subagentMessage];
}
