// `--verifier`: a turn is done only when the user's command succeeds.
import { newId } from "../../base/ids.ts";
import { unattended, withoutKeys } from "../../commands/environment.ts";
import { JOB_VARIABLE } from "../../commands/host-protocol.ts";
import type { Launcher } from "../../commands/launcher.ts";
import type { Projection } from "../../journal/journal.ts";
import type { Feature } from "../../session/feature.ts";
import { type Turn, TurnEnd } from "../../turn/turn.ts";
import type { RecordCommand } from "../changes/index.ts";
import type { Command } from "./command.ts";
import type { Commands } from "./commands.ts";
import { descriptionOf, lines } from "./report.ts";

const DEFAULT_RETRIES = 2;
/** For each of stdout and stderr. */
const MAX_OUTPUT_BYTES = 12_000;

/** Of this turn. It comes from the journal, so a new daemon goes on with the same run and count. */
const progress: Projection<{ failuresInARow: number; openTaskId?: string }> = {
  initial: () => ({ failuresInARow: 0 }),
  apply(value, event) {
    if (event.type === "verification.started") value.openTaskId = event.payload.taskId;
    if (event.type !== "turn.started" && event.type !== "verification.completed") return;
    const hasFailed = event.type === "verification.completed" && !event.payload.success;
    value.failuresInARow = hasFailed ? value.failuresInARow + 1 : 0;
    value.openTaskId = undefined;
  },
};

export function verifier(commands: Commands, launcher: Launcher, record: RecordCommand): Feature {
  async function start(turn: Turn, script: string, id: string): Promise<Command> {
    const { journal, cwd, workspace, sessionId } = turn;
    const { mode } = journal.state.settings;
    const env = { ...withoutKeys(turn), ...unattended, [JOB_VARIABLE]: id };
    const { isSandboxed, ...program } = await launcher.prepare(
      { turn, mode },
      { script, cwd, env },
    );
    if (!isSandboxed && mode !== "full-auto") {
      turn.warn(
        "This machine has no sandbox, so the verifier runs without one. See `orca doctor`.",
      );
    }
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
        sandbox: isSandboxed ? mode : undefined,
      },
    );
  }

  /** A run that was lost with its host says nothing about the work, and a check can be repeated. */
  async function run(turn: Turn, script: string): Promise<Command> {
    const { openTaskId = "" } = turn.journal.project(progress);
    const earlier = commands.find(openTaskId);
    const resumed = earlier && !earlier.job.isLost ? earlier : undefined;
    const id = resumed ? openTaskId : newId("task");
    return record(turn, id, async () => {
      const command = resumed ?? (await start(turn, script, id));
      await command.job.until(() => command.job.hasExited, { signal: turn.signal });
      await commands.stop(command, "The turn was ended.");
      turn.signal.throwIfAborted();
      return command;
    });
  }

  return {
    async beforeFinish(turn) {
      const { journal, secrets, options } = turn;
      const { verifier: script, verifierRetries: retries = DEFAULT_RETRIES } = options;
      if (!script) return undefined;
      const command = await run(turn, script);
      const { job, origin, standing } = command;
      secrets.refresh();
      const [stdout = "", stderr = ""] = [job.output, job.stderr].map(
        (spool) => command.text(secrets, spool).excerpt(0, MAX_OUTPUT_BYTES).text,
      );
      const output = lines(stdout.trimEnd(), stderr.trimEnd());
      const success = command.outcome === "completed";
      const hint =
        !success &&
        origin.sandbox &&
        (await launcher.explain({ turn, mode: origin.sandbox }, output, true)) &&
        "The verifier runs in the sandbox, which may have stopped it.";
      journal.append("verification.completed", {
        command: secrets.mask(script),
        success,
        exitCode: job.state.exit?.exitCode ?? null,
        stdout,
        stderr,
      });
      if (success) return undefined;

      const failure = `The verifier failed: ${origin.description}`;
      const advice =
        "The task is not done until it passes. Fix the cause; do not weaken the check.";
      const text = lines(failure, output, `[${standing}]`, hint, advice);
      const isLast = journal.project(progress).failuresInARow > retries;
      // Noted here, so that the result and its feedback are stored together.
      turn.note("verifier", text, { wakes: !isLast });
      if (!isLast) return undefined;
      throw new TurnEnd({ status: "verification_failed", message: lines(failure, hint) });
    },
  };
}
