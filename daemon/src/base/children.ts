// How any layer starts a process. The task host does the work: a fork of the daemon would be slow,
// and would hand the store's descriptors to the child.
import type { Readable, Writable } from "node:stream";
import type { Environment } from "#protocol";

export interface Limits {
  processes: number;
  memoryBytes: number;
}

/** What the task host holds a sandboxed program to. */
export interface Sandboxed {
  /** From the broker, which keeps it open until the program is over. */
  ticket?: string;
  limits?: Limits;
}

export type ChildSpec = {
  cwd: string;
  /** The child gets exactly this. Its PATH finds the program. */
  env: Environment;
} &
  /** With `verbatim`, Windows gets the arguments unquoted, as cmd.exe wants them. */
  (
    | ({ argv: string[]; verbatim?: boolean } & Sandboxed)
    /** Run by the shell that `env` selects. */
    | { script: string }
  );

export type RunSpec = ChildSpec & {
  /** Empty when absent. */
  stdin?: Uint8Array | string;
  timeoutMs?: number;
  /** Stops the child's whole tree; `run` then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** For each of stdout and stderr; 16 MiB when absent. What comes later is dropped. */
  maxOutputBytes?: number;
  /** Stops the child once its stdout has passed `maxOutputBytes`. */
  stopWhenFull?: boolean;
};

export interface ChildExit {
  /** Null when a signal ended it, or the task host died. */
  exitCode: number | null;
  signal: string | null;
}

export interface RunResult extends ChildExit {
  stdout: Buffer;
  stderr: Buffer;
  timedOut: boolean;
  /** Whether output was dropped. */
  truncated: boolean;
}

/** A child to talk to. Its streams apply backpressure, so both outputs must be read. */
export interface DuplexChild {
  readonly pid: number;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Never rejects. Both outputs have been given their end by then. */
  readonly exited: Promise<ChildExit>;
  /** TERM, then KILL, for its whole tree. Resolves when it has ended. */
  stop(): Promise<void>;
}

/**
 * These children end with the daemon. When one cannot be started, both methods reject with an
 * `OrcaError` that names the cause, and whose `data` is the system's code, such as "ENOENT".
 */
export interface Children {
  /** Resolves when the child exits, even if a process that it left behind holds its output open. */
  run(spec: RunSpec): Promise<RunResult>;
  open(spec: ChildSpec): Promise<DuplexChild>;
}
