// What the daemon and the task host say to each other. A host outlives upgrades, so a change here
// must either be one that an older host can ignore, or raise the version.
import type { Environment } from "#protocol";
import type { ChildExit, Limits, Sandboxed } from "../base/children.ts";
import type { Pass, NetworkPolicy, Refusal } from "../sandbox/network/policy.ts";

/** `hello` and `shutDown` are the same in every version. */
export const HOST_PROTOCOL_VERSION = 1;

export interface Program extends Sandboxed {
  argv: string[];
  cwd: string;
  env: Environment;
  /** Windows only: the arguments are already quoted as the program wants them. */
  verbatim?: boolean;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

/** A process whose output goes to a spool, and which outlives the daemon. */
export interface JobSpec extends Program {
  id: string;
  /** Runs it on a PTY. Without one, its stdin is empty. */
  terminal?: TerminalSize;
  /** Gives stderr a spool of its own. */
  splitsOutput?: boolean;
  timeoutMs?: number;
  /** JSON that the host hands to the next daemon, unread. */
  label: unknown;
}

export interface JobState {
  id: string;
  pid: number;
  /** Set only by a host of 0.1.0: what the forks of a shell that it started ahead carry in place of the id. */
  alias?: string;
  /** How much it has written, dropped output included. */
  bytes: number;
  stderrBytes: number;
  lastOutputAt: number;
  /** How its first process ended. */
  exit?: ChildExit;
  timedOut?: boolean;
  /** It was killed for passing this. */
  limitPassed?: keyof Limits;
  /** Processes ran on after the first. Nothing tells how those ended. */
  leftSome?: boolean;
  /** It has exited, and so has all that it left in the background. */
  isOver: boolean;
  /** What the broker has refused it. */
  refused?: Refusal[];
  /** Set by the daemon. What the job had running at that time may still run. */
  hostDied?: boolean;
}

export interface Screen extends TerminalSize {
  text: string;
  /** The escape sequences that redraw it. */
  redraw: string;
  /** The place in the output that it shows. */
  cursor: number;
}

/** A listening TCP socket. */
export interface Listener {
  /** The system's name for it, which a later socket on the same port does not share. */
  socket: string;
  port: number;
}

/** Processes that carry a job's id in this variable belong to its tree, however they detach. */
export const JOB_VARIABLE = "ORCA_TASK_ID";

interface Call<Params, Result = void> {
  params: Params;
  result: Result;
}
type Id = { id: string };

export interface Welcome {
  version: number;
  buildId: string;
  startedAt: number;
  jobs: { state: JobState; label: unknown }[];
  environments: Record<string, Environment>;
}

export type HostCalls = {
  /** `daemonArgv` starts another daemon, should this one die. Older ones name no `daemonScript`. */
  hello: Call<{ token: string; daemonArgv: string[]; daemonScript?: string }, Welcome>;
  /** Stops everything, and exits. */
  shutDown: Call<null>;
  /** Exits if it has no job and no child, and says whether it will. */
  retire: Call<null, boolean>;
  /** The daemon is about to make way for another. */
  handOver: Call<null>;
  /** Without `env`, the session's is forgotten. */
  keep: Call<{ sessionId: string; env?: Environment }>;

  issuePass: Call<NetworkPolicy, Pass>;
  /** All those on which the daemon listens. */
  reservePorts: Call<number[]>;

  /** A job of the same id is never started twice. */
  startJob: Call<JobSpec, JobState>;
  /** Sends the body to its PTY. The echo of what `isPrivate` comes out as asterisks. */
  type: Call<Id & { isPrivate: boolean }>;
  resize: Call<Id & TerminalSize>;
  screen: Call<Id, Screen>;
  /** Those that its own processes hold. */
  listeners: Call<Id, Listener[]>;
  stopJob: Call<Id>;
  forgetJob: Call<Id & { keepsOutput: boolean }>;
  /** Stops what is left of a job of a host that died. */
  stopOrphans: Call<Id & { pid?: number; alias?: string }>;

  startChild: Call<Id & Program, { pid: number }>;
  /** Answers once the child's stdin has taken the body. */
  write: Call<Id & { ends: boolean }>;
  stopChild: Call<Id>;
};

export type DaemonCalls = {
  jobChanged: Call<JobState>;
  /** The body is a child's output. More comes only after the answer. */
  childWrote: Call<Id & { stream: "stdout" | "stderr" }>;
  childExited: Call<Id & ChildExit>;
};
