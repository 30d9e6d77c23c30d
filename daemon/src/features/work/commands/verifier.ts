// `--verifier`: a turn is done only when the user's command succeeds.
import { turnMessages } from "#protocol/messages/daemon/turns";
import { newId } from "../../../base/ids.ts";
import { englishOf, joined } from "../../../base/phrases.ts";
import { unattended } from "../../../commands/environment.ts";
import { withRipgrep } from "../../../commands/with-ripgrep.ts";
import { JOB_VARIABLE } from "../../../commands/host-protocol.ts";
import type { Authority, Launcher } from "../../../commands/launcher.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Feature } from "../../../session/feature.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import type { RecordCommand } from "../../safety/changes/index.ts";
import { bashTool } from "./bash.ts";
import type { Command } from "./command.ts";
import type { Commands } from "./commands.ts";
import { descriptionOf, lines } from "./report.ts";

const DEFAULT_RETRIES = 2;
/** For each of stdout and stderr. */
const MAX_OUTPUT_BYTES = 12_000;

/** Of this turn. It comes from the journal, so a new daemon goes on with the same run and count. */
const progress = defineProjection<{ failuresInARow: number; openTaskId?: string }>({
  initial: () => ({ failuresInARow: 0 }),
  apply(value, event) {
    if (event.type === "verification.started") value.openTaskId = event.payload.taskId;
    if (event.type !== "turn.started" && event.type !== "verification.completed") return;
    const hasFailed = event.type === "verification.completed" && !event.payload.success;
    value.failuresInARow = hasFailed ? value.failuresInARow + 1 : 0;
    value.openTaskId = undefined;
  },
});

interface Services {
  commands: Commands;
  launcher: Launcher;
  record: RecordCommand;
  /** Takes out what denied files hold. */
  withhold: (turn: Turn, output: string) => Promise<string>;
  /** Returns why the policy or the user refuses a call, or nothing. */
  authorise: (call: ToolCall) => Promise<unknown>;
}

export function verifier({ commands, launcher, record, withhold, authorise }: Services): Feature {
  const bash = bashTool(commands, launcher);

  /** The user chose the command, but the model wrote what it runs: unconfined, it is judged as the model's. */
  async function authorityFor(turn: Turn, script: string): Promise<Authority> {
    const authority = { turn, mode: turn.journal.state.settings.mode };
    if (!(await launcher.fallsShort(authority))) return authority;
    const args = { command: script };
    const intent = await bash.intent(args, turn);
    if (!(await authorise({ id: "verifier", tool: bash, args, intent, turn })))
      return { ...authority, intent };
    const message = turnMessages.verifierNotAllowed();
    throw new TurnEnd({ status: "verification_failed", message });
  }

  async function start(
    authority: Authority,
    turn: Turn,
    script: string,
    id: string,
  ): Promise<Command> {
    const { journal, cwd, workspace, sessionId } = turn;
    const env = { ...(await withRipgrep(turn)), ...unattended, [JOB_VARIABLE]: id };
    const { isSandboxed, ...program } = await launcher.prepare(authority, { script, cwd, env });
    const description = descriptionOf(script, turn.secrets);
    journal.append("verification.started", { command: turn.secrets.mask(script), taskId: id });
    await journal.committed();
    turn.signal.throwIfAborted();
    return commands.start(
      { ...program, id, splitsOutput: true },
      {
        startedBy: "verifier",
        sessionId,
        ownerId: turn.id,
        description,
        cwd,
        workspace,
        hasPty: false,
        sandbox: isSandboxed ? authority.mode : undefined,
      },
    );
  }

  async function finish(turn: Turn, command: Command): Promise<Command> {
    await command.job.until(() => command.job.hasExited, { signal: turn.signal });
    await commands.stop(command, "The turn was ended.");
    turn.signal.throwIfAborted();
    return command;
  }

  /** A run that was lost with its host says nothing about the work, and a check can be repeated. */
  async function run(turn: Turn, script: string): Promise<Command> {
    const { openTaskId = "" } = turn.journal.project(progress);
    const earlier = commands.find(openTaskId);
    if (earlier && !earlier.job.isLost)
      return record(turn, openTaskId, () => finish(turn, earlier));
    // Before the recording, or what the user changes while an approval waits would count as the turn's.
    const authority = await authorityFor(turn, script);
    const id = newId("task");
    return record(turn, id, async () => finish(turn, await start(authority, turn, script, id)));
  }

  return {
    turnStarted(turn) {
      const { verifier: script } = turn.options;
      const text = `When you finish, this is run to check your work, and must succeed:\n${script}`;
      if (script) turn.note("verifier", text);
    },

    async beforeFinish(turn) {
      const { journal, secrets, options } = turn;
      const { verifier: script, verifierRetries: retries = DEFAULT_RETRIES } = options;
      if (!script) return undefined;
      const command = await run(turn, script);
      const { job, origin, statusText } = command;
      secrets.refresh();
      const [stdout = "", stderr = ""] = await Promise.all(
        [job.output, job.stderr].map((spool) =>
          withhold(turn, command.text(secrets, spool).excerpt(0, MAX_OUTPUT_BYTES).text),
        ),
      );
      const output = lines(stdout.trimEnd(), stderr.trimEnd());
      const success = command.outcome === "completed";
      const hint =
        !success &&
        origin.sandbox &&
        (command.takeRefusals(secrets) ||
          ((await launcher.explain({ turn, mode: origin.sandbox }, output, true)) &&
            turnMessages.verifierSandboxed()));
      journal.append("verification.completed", {
        command: secrets.mask(script),
        success,
        exitCode: job.state.exit?.exitCode ?? null,
        stdout,
        stderr,
      });
      if (success) return undefined;

      const failure = turnMessages.verifierFailed({ command: origin.description });
      const advice =
        "The task is not done until it passes. Fix the cause; do not weaken the check.";
      const text = lines(failure.text, output, `[${statusText}]`, hint && englishOf(hint), advice);
      const isLast = journal.project(progress).failuresInARow > retries;
      // Noted here, so that the result and its feedback are stored together.
      turn.note("verifier", text, { wakes: !isLast });
      if (!isLast) return undefined;
      throw new TurnEnd({
        status: "verification_failed",
        message: joined([failure, hint], "lines"),
      });
    },
  };
}
