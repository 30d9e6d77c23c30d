import Type, { type Static } from "typebox";
import { type Environment, OrcaError } from "#protocol";
import { count, oneOf, optional, text } from "#protocol/schema";
import { against, realPathOf } from "../../base/real-path.ts";
import { onPty, unattended, withoutKeys } from "../../commands/environment.ts";
import { JOB_VARIABLE } from "../../commands/host-protocol.ts";
import type { Launcher } from "../../commands/launcher.ts";
import { standbyLaunch } from "../../commands/shell.ts";
import { expandHome, placesOf } from "../../policy/places.ts";
import { UNKNOWN_OUTCOME } from "../../tools/record.ts";
import { type RunningCall, type Tool, type ToolResult, defineTool } from "../../tools/tool.ts";
import type { Turn } from "../../turn/turn.ts";
import { type Command, PTY_SIZE } from "./command.ts";
import type { Commands } from "./commands.ts";
import { withPatience } from "./patience.ts";
import { matcherOf } from "./pattern.ts";
import { descriptionOf, lines, resultOf } from "./report.ts";

const YIELD_MS = { pipe: 10_000, pty: 1000 };
/** Of the output that comes between two reports of the task host, this much is shown live. */
const MAX_DELTA_BYTES = 16 * 1024;
const MAX_SEARCH_BYTES = 256 * 1024;
/** Searched again, since a match may begin in one report and end in the next. */
const SEARCH_OVERLAP_BYTES = 1024;

const Parameters = Type.Object({
  command: text(),
  workdir: optional(text()),
  terminal: optional(oneOf("pipe", "pty")),
  yield_time_ms: optional(count("How long to wait for it (10000; pty 1000)")),
  timeout_ms: optional(count("Kills it then")),
  lifetime: optional(oneOf("task", "workspace")),
  wait_for: optional(text("Stop waiting once output matches this regex")),
  escalate: optional(text("Why it must leave the sandbox; asks the user")),
});
type Args = Static<typeof Parameters>;
type Call = RunningCall<Args>;

const folderOf = ({ workdir }: Args, turn: Turn) =>
  workdir ? realPathOf(against(turn.cwd, expandHome(workdir, placesOf(turn).home))) : turn.cwd;

/** Shows the user the output as it comes. Returns the function that stops. */
function streamOutput(call: Call, command: Command): () => void {
  let cursor = 0;
  const show = () => {
    if (command.job.state.bytes === cursor) return;
    const page = command.text(call.turn.secrets).excerpt(cursor, MAX_DELTA_BYTES);
    cursor = page.cursor;
    if (page.text) call.showOutput(page.text);
  };
  show();
  return command.job.onChange.add(show);
}

/** Returns a function that says whether the output has matched by now. */
function searchFor(pattern: string, command: Command, turn: Turn): () => boolean {
  const matches = matcherOf(pattern);
  let [cursor, hasMatched] = [0, false];
  return () => {
    if (hasMatched) return true;
    const from = Math.max(0, cursor - SEARCH_OVERLAP_BYTES);
    const page = command.text(turn.secrets).excerpt(from, MAX_SEARCH_BYTES);
    cursor = page.cursor;
    return (hasMatched = matches(page.text));
  };
}

export function bashTool(commands: Commands, launcher: Launcher): Tool {
  const environments = new WeakMap<Turn, Environment>();

  async function prepare(call: Call) {
    const { args, turn, taskId } = call;
    if (!args.command.trim()) throw new OrcaError("The command is empty.");
    const base = environments.get(turn) ?? withoutKeys(turn);
    environments.set(turn, base);
    const cwd = call.intent.command?.cwd ?? turn.cwd;
    const hasPty = args.terminal === "pty";
    const env = hasPty ? onPty(base) : { ...base, ...unattended };
    Object.assign(env, { [JOB_VARIABLE]: taskId, PWD: cwd });
    const program = await launcher.prepare(call, {
      script: args.command,
      cwd,
      env,
      mayLeaveSession: !hasPty,
    });
    // A sandbox is built from the files as they stand when its command starts, never earlier.
    const early = !program.isSandboxed && !hasPty ? standbyLaunch(args.command, env) : undefined;
    return { ...program, standby: early && { ...early, cwd, sessionId: turn.sessionId } };
  }

  function start(call: Call, { isSandboxed, ...program }: Awaited<ReturnType<typeof prepare>>) {
    const { args, turn, taskId: id } = call;
    const hasPty = args.terminal === "pty";
    turn.signal.throwIfAborted();
    return commands.start(
      { ...program, id, terminal: hasPty ? PTY_SIZE : undefined, timeoutMs: args.timeout_ms },
      {
        startedBy: "model",
        sessionId: turn.sessionId,
        ownerId: args.lifetime === "workspace" ? undefined : turn.id,
        description: descriptionOf(args.command, turn.secrets),
        cwd: program.cwd,
        workspace: turn.workspace,
        hasPty,
        sandbox: isSandboxed ? call.mode : undefined,
      },
      call.id,
    );
  }

  async function attend(call: Call, command: Command): Promise<ToolResult> {
    const { args, turn } = call;
    const { job, origin } = command;
    command.secrets = turn.secrets;
    const isFound = args.wait_for ? searchFor(args.wait_for, command, turn) : undefined;
    const ms = args.yield_time_ms ?? YIELD_MS[origin.hasPty && !isFound ? "pty" : "pipe"];
    const stopStreaming = streamOutput(call, command);
    const isReady = () => job.hasExited || isFound?.() === true;
    await withPatience(turn, ms, (signal) => job.until(isReady, { signal }));
    stopStreaming();
    if (turn.signal.aborted && origin.ownerId) await commands.stop(command, "The turn was ended.");
    else if (job.hasExited && job.state.timedOut) await job.stop();

    const result = resultOf(command, turn.secrets);
    if (result.truncated || job.isLost || !job.state.isOver) commands.register(command);
    const failed = result.status === "failed";
    const hint = origin.sandbox && (await launcher.explain(call, result.output, failed));
    const missed = isFound && !isReady() && "[The output has not matched wait_for yet.]";
    // The task host keeps a finished command until its result is stored.
    const isRecoverable = job.state.isOver && !job.isLost && !result.truncated && !isFound;
    return { ...result, output: lines(result.output, missed, hint), isRecoverable };
  }

  return defineTool({
    name: "bash",
    description:
      "Run a command in a fresh shell. One that outlasts the wait keeps running as a task, and you are told when it ends: " +
      "never sleep or poll. stdin is empty unless terminal is pty. With lifetime workspace it outlives this run.",
    parameters: Parameters,
    listed: true,
    intent: (args, turn) => ({
      action: "shell",
      target: args.command,
      command: {
        script: args.command,
        cwd: folderOf(args, turn),
        escalate: args.escalate?.trim() || undefined,
      },
    }),
    run: async (call) => attend(call, await start(call, await prepare(call))),
    async resume(call) {
      const known = commands.find(call.taskId);
      if (known) return attend(call, known);
      if (!commands.knowsAllSince(call.turn.journal.state.turn?.startedAt ?? 0))
        return UNKNOWN_OUTCOME;
      // The crash came before it started. A release from the sandbox was not stored, though.
      const program = await prepare(call);
      if (program.isSandboxed || call.mode === "full-auto")
        return attend(call, await start(call, program));
      return { status: "failed", output: "Orca restarted before this began. Run it again." };
    },
  });
}
