import Type from "typebox";
import { OrcaError } from "#protocol";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { workflowMessages } from "#protocol/messages/daemon/workflows";
import { optional, text } from "#protocol/wire/schema";
import { abortable } from "../../../base/async.ts";
import { newId } from "../../../base/ids.ts";
import { workspaceOf } from "../../../base/repository.ts";
import { loadConfig } from "../../../config/load.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { type RunningCall, type ToolResult, defineTool } from "../../../tools/tool.ts";
import { TurnEnd } from "../../../turn/turn.ts";
import type { Subagents } from "../subagents/subagents.ts";
import { RunRecords, accountOf, viewOf } from "./records.ts";
import { WorkflowRuns } from "./runs.ts";
import { savedScript, savedWorkflows } from "./saved.ts";

const Parameters = Type.Object({
  script: optional(text()),
  name: optional(text("A saved workflow, when there is no script")),
  args: optional(Type.Object({})),
});

const DESCRIPTION =
  "Orchestrate many subagents with a JavaScript module, and get its default export. It may use top-level await and " +
  "only these globals: args; agent(prompt, {schema, isolation, model, type}), which resolves to {result}; " +
  "parallel(promises); pipeline(functions); phase(name, fn). It cannot reach files, processes or the network.";

export function workflows(
  runtime: Runtime,
  sessions: Sessions,
  subagents: Subagents,
  packageRoot: string,
): Feature {
  const { tasks, store } = runtime;
  const records = new RunRecords(store, tasks);
  const runs = new WorkflowRuns(runtime, sessions, subagents, records, packageRoot);

  async function runToEnd({
    args: { script, name, args },
    turn,
    taskId: runId,
    mode,
  }: RunningCall<Type.Static<typeof Parameters>>): Promise<ToolResult> {
    if (script === undefined && name === undefined)
      throw new OrcaError(workflowMessages.needsScript());
    const source = script ?? savedScript(turn, name ?? "");
    await runs.start({
      runId,
      scope: turn,
      ownerId: turn.id,
      name: name ?? "workflow",
      source,
      args,
      mode,
      unattended: turn.options.unattended,
    });
    await abortable(tasks.ended(runId), turn.signal).catch(() =>
      tasks.cancel(runId, turnMessages.turnInterrupted()),
    );
    const run = viewOf(records.find(runId));
    if (run.outcome === "approval_required" && run.task.status !== "completed")
      throw new TurnEnd({ status: run.outcome, message: run.error });
    return {
      status: run.task.status === "completed" ? "completed" : "failed",
      output: accountOf(run),
    };
  }

  const tool = defineTool({
    name: "Workflow",
    description: DESCRIPTION,
    parameters: Parameters,
    waits: true,
    intent: ({ name = "script" }, turn) => ({
      action: "agent",
      target: name,
      childMode: turn.journal.state.settings.mode,
    }),
    preview: ({ args: { script, name = "" }, turn }) => script ?? savedScript(turn, name),
    run: runToEnd,
    resume: runToEnd,
  });

  return {
    start: () => runs.recover(),
    tools: (turn) => (subagents.mayDelegate(turn) ? [tool] : []),
    sessionDeleted: (sessionId) => records.forgetSession(sessionId),
    slashCommands: (folder) =>
      savedWorkflows(folder).map(({ name }) => ({
        name: `workflow:${name}`,
        kind: "workflow",
        description: "Run this saved workflow",
        takes: "[json]",
        workflow: name,
      })),
    methods: {
      async "workflow/run"({ sessionId, script, env, args, ...request }, peer) {
        const session = await sessions.withEnvironment(sessionId, () => peer.environment(env));
        const [runId, scope, { mode }] = [newId("task"), session.scope(), session.state.settings];
        const source = script ?? savedScript(scope, request.name);
        const { name, unattended, budget, report } = request;
        await runs.start({ runId, scope, mode, name, source, args, unattended, budget, report });
        await sessions.keepEnvironment(session);
        return { runId };
      },
      async "workflow/list"({ cwd, sessionId, env: given }, peer) {
        const env = await peer.environment(given);
        const config = loadConfig({ home: runtime.home, cwd, env });
        return {
          saved: savedWorkflows({ cwd, env, config, workspace: workspaceOf(cwd) }),
          runs: records.latest(sessionId),
        };
      },
      "workflow/show": ({ runId }) => records.show(runId),
      "workflow/wait": async ({ runId }) => viewOf(await tasks.ended(records.find(runId).id)),
      async "workflow/stop"({ runId }) {
        await tasks.cancel(records.find(runId).id, turnMessages.stoppedByUser());
        return {};
      },
      "workflow/pause"({ runId }) {
        runs.pause(runId);
        return {};
      },
      async "workflow/resume"({ runId, env, unattended, budget }, peer) {
        const { sessionId } = records.find(runId);
        const session = await sessions.withEnvironment(sessionId, () => peer.environment(env));
        const [scope, { mode }] = [session.scope(), session.state.settings];
        return { runId: runs.resume(runId, { scope, mode, unattended, budget }) };
      },
    },
  };
}
