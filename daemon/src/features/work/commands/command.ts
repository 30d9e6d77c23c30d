// One command of a session, running or past.
import type { Mode, TaskStatus } from "#protocol";
import type { ProcessIdentity } from "../../../base/process-identity.ts";
import type { JobState } from "../../../commands/host-protocol.ts";
import type { Job } from "../../../commands/job.ts";
import { OutputText } from "../../../commands/output-text.ts";
import type { Secrets } from "../../../policy/secrets.ts";
import { refusalLines } from "./refusals.ts";

export const PTY_SIZE = { columns: 120, rows: 40 };

const limitNames = {
  processes: ["processes", "max_processes"],
  memoryBytes: ["memory", "max_memory_mb"],
};

/** What any daemon needs to know of a command. The task host keeps it with the job. */
export interface Origin {
  startedBy: "model" | "verifier" | "user";
  sessionId: string;
  /** Absent for a command that runs until it is stopped by id. */
  ownerId?: string;
  /** The script, masked and shortened. */
  description: string;
  cwd: string;
  workspace: string;
  hasPty: boolean;
  /** The mode whose sandbox holds it, if one does. */
  sandbox?: Mode;
  /** A rule denies some files, and only a tool's result is searched for what they hold. */
  mayShowDenied?: boolean;
}

/** The `detail` of a command's task. */
export interface CommandRecord {
  origin: Origin;
  leader?: ProcessIdentity;
  alias?: JobState["alias"];
  /** Once it is over. */
  state?: JobState;
  stopReason?: string;
  /** Where its session's journal stood, if it ended in a turn and the notice was held back. */
  heldAtSeq?: number;
}

/** Of its first process. One that was stopped has none: it may well exit with 0 when told to end. */
export const exitCodeOf = ({ state, stopReason }: Pick<CommandRecord, "state" | "stopReason">) =>
  stopReason !== undefined || state?.timedOut ? undefined : (state?.exit?.exitCode ?? undefined);

/** Of all of it. A shell's 0 says nothing of a server that it left in the background. */
export function finalExitCodeOf(record: Pick<CommandRecord, "state" | "stopReason">) {
  const exitCode = exitCodeOf(record);
  return exitCode === 0 && record.state?.leftSome ? undefined : exitCode;
}

export class Command {
  readonly id: string;
  /** How far the model has been shown the output. */
  shownTo = 0;
  /** How many of the sandbox's refusals the model has been told. */
  refusalsTold = 0;
  /** Whether the model has been told that it is over. */
  isEndTold = false;
  /** How many calls are about to tell the model how it stands. */
  watchers = 0;
  /** Those of the turn that started it, which may know of files that the script names. */
  secrets: Secrets | undefined;
  /** What the model has typed since its last Enter. */
  typedLine = "";

  constructor(
    readonly job: Job,
    readonly origin: Origin,
    public stopReason?: string,
  ) {
    this.id = job.id;
  }

  /** How its shell ended, whatever that left in the background. */
  get outcome(): Exclude<TaskStatus, "queued"> {
    const { exit, timedOut } = this.job.state;
    if (!exit) return this.job.isLost ? "indeterminate" : "running";
    if (this.stopReason !== undefined) return "cancelled";
    return exit.exitCode === 0 && !timedOut ? "completed" : "failed";
  }

  /** Its status, as a sentence for the model. */
  get statusText(): string {
    const { exit, timedOut, limitPassed, leftSome, isOver } = this.job.state;
    if (this.job.isLost) {
      return "The process that ran it died, so how far it got is unknown. It was not run again: check the present state before you repeat it.";
    }
    if (!exit) return "Still running.";
    if (this.stopReason !== undefined) return `Stopped. ${this.stopReason}`;
    if (limitPassed) {
      const [what, key] = limitNames[limitPassed];
      return `Killed: it passed the sandbox's limit on ${what}. Look for a runaway; if it needs so much, the user can raise \`sandbox.${key}\`.`;
    }
    if (timedOut)
      return "Stopped: it timed out. If it needs longer, raise timeout_ms or leave it out.";
    if (isOver && leftSome && exit.exitCode === 0)
      return "What it left in the background has ended, and may have failed or been killed. Only its shell is known to have succeeded.";
    const end = exit.signal ? `Ended by ${exit.signal}.` : `Exit code ${exit.exitCode}.`;
    return isOver ? end : `${end} What it started in the background is still running.`;
  }

  /** Whether `statusText` says no more than a result's status and exit code do. */
  get hasPlainStatus(): boolean {
    return /^(Still running|Exit code \d+)\.$/.test(this.statusText);
  }

  /** What the sandbox has refused it since the model was last told. */
  takeRefusals(secrets: Secrets): string {
    const { refused = [] } = this.job.state;
    const news = refusalLines(refused.slice(this.refusalsTold), this.origin);
    this.refusalsTold = refused.length;
    return secrets.mask(news.join("\n"));
  }

  text(secrets: Secrets, spool = this.job.output): OutputText {
    return new OutputText(spool, secrets, { isComplete: this.job.hasExited });
  }
}
