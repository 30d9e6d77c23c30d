import Type, { type Static } from "typebox";
import { ErrorCode, OrcaError, codeOf, messageOf } from "#protocol";
import { count, oneOf, optional, text } from "#protocol/wire/schema";
import { kindOf } from "../../../base/files.ts";
import { against, realPathOf } from "../../../base/real-path.ts";
import { cutMiddle } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { onPty, unattended } from "../../../commands/environment.ts";
import { JOB_VARIABLE } from "../../../commands/host-protocol.ts";
import type { Launcher } from "../../../commands/launcher.ts";
import { withRipgrep } from "../../../commands/with-ripgrep.ts";
import { expandHome, placesOf } from "../../../policy/places.ts";
import { restrictionsOn, rulesOf } from "../../../policy/rules.ts";
import { nearestFolder } from "../../../base/nearest-folder.ts";
import { UNKNOWN_OUTCOME } from "../../../tools/record.ts";
import { type RunningCall, type Tool, type ToolResult, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { type Command, PTY_SIZE } from "./command.ts";
import type { Commands } from "./commands.ts";
import { withWaitLimit } from "./wait-limit.ts";
import { Pattern } from "./pattern.ts";
import { descriptionOf, lines, resultOf } from "./report.ts";
import { quietTimeFor, untilServing } from "./serving.ts";
import { shellStateAdvice } from "./shell-state.ts";

const YIELD_MS = { pipe: 120_000, pty: 1000, ptyWithPattern: 10_000 };
const MAX_SYNTAX_ERROR_BYTES = 1000;
/** Of the output that comes between two reports of the task host, this much is shown live. */
const MAX_DELTA_BYTES = 16 * 1024;
const MAX_SEARCH_BYTES = 256 * 1024;
/** Searched again, since a match may begin in one report and end in the next. */
const SEARCH_OVERLAP_BYTES = 1024;

const Parameters = Type.Object({
  command: text(),
  workdir: optional(text()),
  terminal: optional(oneOf("pipe", "pty")),
  yield_time_ms: optional(count("How long to wait (120000, less once it serves a port; pty 1000)")),
  timeout_ms: optional(count("Kills it then")),
  lifetime: optional(oneOf("task", "workspace")),
  wait_for: optional(text("Stop waiting once output matches this regex")),
  hosts: optional(
    Type.Array(text(), { description: "Unlisted hosts that it needs; asks the user" }),
  ),
  escalate: optional(text("Why it must leave the sandbox; asks the user")),
});
type Args = Static<typeof Parameters>;
type Call = RunningCall<Args>;

function folderOf({ workdir }: Args, turn: Turn): string {
  const cwd = nearestFolder(turn.journal.state.cwd);
  return workdir ? realPathOf(against(cwd, expandHome(workdir, placesOf(turn).home))) : cwd;
}

/** Fails a command that could not run, before anyone is asked to approve it. */
export async function checkScript(
  { script, cwd }: { script: string; cwd: string },
  turn: Turn,
  launcher: Launcher,
): Promise<void> {
  if (!script.trim()) throw new ToolError("The command is empty. Put the script in `command`.");
  if (script.includes("\0"))
    throw new ToolError("A command cannot hold a NUL character. Write it as printf '\\0'.");
  if (kindOf(cwd) !== "folder") {
    throw new ToolError(
      `There is no folder ${cwd}. Correct workdir, or leave it out and make the folder first.`,
    );
  }
  // The shell would run the lines before the error, which the policy may have misread.
  const error = await launcher.syntaxErrorIn(script, turn, turn.signal);
  if (!error) return;
  const message = cutMiddle(turn.secrets.mask(error), MAX_SYNTAX_ERROR_BYTES);
  throw new OrcaError(
    lines(message, "[None of it was run. Fix the quoting or syntax, and send it again.]"),
  );
}

function adviceOnStart(error: unknown): string {
  if (codeOf(error) === ErrorCode.disconnected)
    return "The command may have begun: check the present state before you repeat it.";
  return error instanceof OrcaError && error.data === "E2BIG"
    ? "Put the long text in a file with write_file."
    : "Try once more, and then tell the user.";
}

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
  const wanted = new Pattern(pattern);
  let [cursor, hasMatched] = [0, false];
  return () => {
    if (hasMatched) return true;
    const from = Math.max(0, cursor - SEARCH_OVERLAP_BYTES);
    const page = command.text(turn.secrets).excerpt(from, MAX_SEARCH_BYTES);
    cursor = page.cursor;
    return (hasMatched = wanted.placesIn([page.text])[0] !== -1);
  };
}

/** Waits as long as the call asks. Gives the command's ports, if it was these that ended the wait. */
async function awaitCommand(
  { args, turn }: Call,
  { job, origin }: Command,
  isReady: () => boolean,
) {
  if (args.yield_time_ms === undefined && !origin.hasPty) {
    const quietMs = quietTimeFor(args.command);
    return withWaitLimit(turn, YIELD_MS.pipe, (signal) =>
      untilServing(job, isReady, { quietMs, signal }),
    );
  }
  const ms = args.yield_time_ms ?? YIELD_MS[args.wait_for ? "ptyWithPattern" : "pty"];
  await withWaitLimit(turn, ms, (signal) => job.until(isReady, { signal }));
  return [];
}

export function bashTool(commands: Commands, launcher: Launcher): Tool {
  async function prepare(call: Call) {
    const { args, turn, taskId } = call;
    const base = await withRipgrep(turn);
    const cwd = call.intent.command?.cwd ?? turn.cwd;
    const hasPty = args.terminal === "pty";
    const env = hasPty ? onPty(base) : { ...base, ...unattended };
    Object.assign(env, { [JOB_VARIABLE]: taskId, PWD: cwd });
    return launcher.prepare(call, { script: args.command, cwd, env });
  }

  function start(call: Call, { isSandboxed, ...program }: Awaited<ReturnType<typeof prepare>>) {
    const { args, turn, taskId: id } = call;
    const hasPty = args.terminal === "pty";
    turn.signal.throwIfAborted();
    const started = commands.start(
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
        mayShowDenied: restrictionsOn(rulesOf(turn), "read").some(
          ({ decision }) => decision === "deny",
        ),
      },
      call.id,
    );
    return started.catch((error: unknown) => {
      throw new ToolError(`${messageOf(error)} ${adviceOnStart(error)}`);
    });
  }

  async function attend(call: Call, command: Command): Promise<ToolResult> {
    const { args, turn } = call;
    const { job, origin } = command;
    command.secrets = turn.secrets;
    const isFound = args.wait_for ? searchFor(args.wait_for, command, turn) : undefined;
    const stopStreaming = streamOutput(call, command);
    const isReady = () => job.hasExited || isFound?.() === true;
    const ports = await awaitCommand(call, command, isReady);
    stopStreaming();
    if (turn.signal.aborted && origin.ownerId) await commands.stop(command, "The turn was ended.");
    else if (job.hasExited && job.state.timedOut) await job.stop();

    const result = resultOf(command, turn.secrets);
    if (result.truncated || job.isLost || !job.state.isOver) commands.register(command);
    const failed = result.status === "failed";
    const missed = isFound && !isReady() && "[The output has not matched wait_for yet.]";
    const serves = ports.length > 0 && `[It listens on port ${ports.join(", ")}.]`;
    const fleeting = result.status !== "running" && (await shellStateAdvice(args.command));
    const isExplained = job.state.refused !== undefined;
    const hint =
      origin.sandbox && !isExplained && (await launcher.explain(call, result.output, failed));
    return {
      ...result,
      output: lines(result.output, missed, serves, fleeting, hint),
      isServer: result.status === "running" && (await job.listeners()).length > 0,
    };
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
        hosts: args.hosts,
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
