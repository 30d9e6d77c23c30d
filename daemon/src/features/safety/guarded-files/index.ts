// Reverts what a sandboxed command wrote to files that later run outside the sandbox, such as git hooks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Mode } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { repositoryOf } from "../../../base/repository.ts";
import type { Intent } from "../../../policy/intent.ts";
import { type WorkspaceSetup, placesOf } from "../../../policy/places.ts";
import { isPlainlyReadOnly } from "../../../policy/shell/read-only.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { RunningCall, ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { RecordCommand } from "../changes/index.ts";
import type { Commands } from "../../work/commands/commands.ts";
import type { Watch } from "./guard.ts";
import { Guards } from "./guards.ts";
import { checkedFirst } from "./methods.ts";
import { type RunInSandbox, testGuard } from "./self-test.ts";
import { lineForModel, lineForUser } from "./report.ts";

/** How often the files are checked while a command runs in the background. */
const POLL_MS = 500;

/** While git holds the index lock, its files are half written. */
function isGitAtWork(workspace: string): boolean {
  const gitDir = repositoryOf(workspace)?.gitDir;
  return gitDir !== undefined && existsSync(join(gitDir, "index.lock"));
}

interface Services {
  children: Children;
  commands: Pick<Commands, "find">;
  sandboxes: {
    existsFor(setup: WorkspaceSetup): Promise<boolean>;
    isReleased(intent: Intent): boolean;
    runSelfTest: RunInSandbox;
  };
}

export interface GuardedFiles extends Feature {
  /** Puts back what the last daemon's commands left. */
  recover: () => Promise<void>;
  /** For a command that no tool call started. */
  aroundCommand: RecordCommand;
  /** The methods, each of which first puts back what running commands have left. */
  checkedFirst: <Handlers extends object>(handlers: Handlers) => Handlers;
}

export function guardedFiles(
  runtime: Runtime,
  sessions: Sessions,
  { children, commands, sandboxes }: Services,
): GuardedFiles {
  /** By task id: the lines for the results of the calls that wait for their commands. */
  const attended = new Map<string, string[]>();
  let poll: NodeJS.Timeout | undefined;

  const sessionOf = (id: string) => (sessions.exists(id) ? sessions.get(id) : undefined);
  const leaderOf = (taskId: string) => {
    const state = commands.find(taskId)?.job?.state;
    return state?.isOver ? undefined : state?.pid;
  };
  const guards = new Guards(runtime, children, leaderOf, (outcome, watches) => {
    for (const sessionId of new Set(watches.map((watch) => watch.sessionId))) {
      const own = watches.filter((watch) => watch.sessionId === sessionId);
      const workspace = own[0]?.workspace ?? "";
      const session = sessionOf(sessionId);
      session?.journal.append("warning", { message: lineForUser(outcome, workspace) });
      const lines = own.map(({ taskId }) => attended.get(taskId)).findLast(Boolean);
      if (lines) lines.push(lineForModel(outcome, workspace));
      else session?.tell("guarded-files", lineForModel(outcome, workspace));
    }
  });

  async function checkBackground(): Promise<void> {
    const unattended = guards.open.filter(({ taskId }) => !attended.has(taskId));
    for (const workspace of new Set(unattended.map((watch) => watch.workspace)))
      if (!isGitAtWork(workspace)) await guards.check(workspace);
  }

  function keepPolling(): void {
    const again = () => {
      poll = undefined;
      if (guards.open.length > 0) keepPolling();
    };
    poll ??= setTimeout(() => void checkBackground().finally(again), POLL_MS).unref();
  }

  /** Ends the watch now, or else when the last of its command's processes has gone. */
  function endWithCommand(watch: Watch): Promise<void> {
    const job = commands.find(watch.taskId)?.job;
    if (!job || job.state.isOver) return guards.end(watch);
    void job.until(() => job.state.isOver).then(() => guards.end(watch));
    keepPolling();
    return guards.check(watch.workspace);
  }

  /** What the model must be told is added to `lines`. */
  async function watching<Value>(
    watch: Watch,
    lines: string[],
    run: () => Promise<Value>,
  ): Promise<Value> {
    attended.set(watch.taskId, lines);
    try {
      return await run();
    } finally {
      await endWithCommand(watch);
      attended.delete(watch.taskId);
    }
  }

  const tell = (turn: Turn, lines: string[]) => {
    for (const line of lines.splice(0)) sessionOf(turn.sessionId)?.tell("guarded-files", line);
  };

  async function isSandboxed(turn: Turn, mode: Mode, taskId: string, intent?: Intent) {
    const known = commands.find(taskId);
    if (known) return known.origin.sandbox !== undefined;
    if (mode === "full-auto" || (intent && sandboxes.isReleased(intent))) return false;
    return sandboxes.existsFor(turn);
  }

  function outsideSandbox<Value>(turn: Turn, run: () => Promise<Value>): Promise<Value> {
    const { workspace } = placesOf(turn);
    const commonDir = repositoryOf(workspace)?.commonDir ?? workspace;
    return guards.excusing([workspace, commonDir], run, workspace);
  }

  async function aroundShell(call: RunningCall, run: () => Promise<ToolResult>) {
    const { turn, mode, intent, tool, args, taskId } = call;
    const typedInto = tool.name === "task_send_input" && (args as { task_id: string }).task_id;
    const script = !typedInto && intent.command?.script;
    if (script && (await isPlainlyReadOnly(script))) return run();
    if (!(await isSandboxed(turn, mode, typedInto || taskId, intent)))
      return outsideSandbox(turn, run);
    const lines: string[] = [];
    try {
      const result = await watching(await guards.begin(turn, taskId, intent.command), lines, run);
      if (lines.length === 0) return result;
      const output = [result.output.trimEnd(), ...lines.splice(0)].filter(Boolean).join("\n");
      return { ...result, output };
    } finally {
      tell(turn, lines);
    }
  }

  return {
    recover: () => guards.recover(),
    checkedFirst: (handlers) => checkedFirst(handlers, guards, sessions),

    async start() {
      for (const watch of guards.open) await endWithCommand(watch);
    },

    stop: () => clearTimeout(poll),

    async diagnose(folder) {
      if (!(await sandboxes.existsFor(folder))) return [];
      return [await testGuard(folder, children, (...trial) => sandboxes.runSelfTest(...trial))];
    },

    async aroundRequest(turn, route, send) {
      await guards.check(turn.workspace);
      return send(route);
    },

    aroundTool(call, run) {
      const { action, command, paths } = call.intent;
      if (call.mode === "plan") return run();
      if (command || action === "shell") return aroundShell(call, run);
      return action === "write" && paths ? guards.excusing(paths, run, call.turn.workspace) : run();
    },

    async aroundCommand(turn, taskId, run) {
      const { mode } = turn.journal.state.settings;
      if (mode === "plan") return run();
      if (!(await isSandboxed(turn, mode, taskId))) return outsideSandbox(turn, run);
      const lines: string[] = [];
      const watch = await guards.begin(turn, taskId, { script: turn.options.verifier });
      return watching(watch, lines, run).finally(() => tell(turn, lines));
    },
  };
}
