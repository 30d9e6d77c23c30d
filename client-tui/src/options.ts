import type { Dial, Environment, Install, Settings } from "#protocol";

/** What the terminal UI shows first. An id may be a unique prefix. */
export type Opening =
  | { kind: "new" }
  /** Without an id, a picker. */
  | { kind: "resume"; id?: string }
  | { kind: "continue" }
  | { kind: "fork"; id: string }
  | { kind: "attach"; id: string }
  | { kind: "overview" };

export interface TuiOptions {
  dial: Dial;
  install: Install;
  /** This terminal's environment: its colours, its editor and its Orca home. */
  env: Environment;
  /** The daemon is on another machine, so `env` is never sent to it. */
  remote?: boolean;
  cwd: string;
  /** From flags. They apply to the session that opens first, and to new ones. */
  settings: Partial<Settings>;
  opening: Opening;
  /** Sent as soon as the session is open. */
  prompt?: string;
  /** Appends lines and never redraws, for screen readers. */
  plain?: boolean;
}
