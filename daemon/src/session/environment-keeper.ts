import type { Environment } from "#protocol";

/** Holds the environments of sessions with work in flight, in a memory that outlives the daemon. */
export interface EnvironmentKeeper {
  keep(sessionId: string, env: Environment): Promise<void>;
  release(sessionId: string): void;
  /** What earlier daemons left, by session id. Empty after a reboot. */
  kept(): Promise<Record<string, Environment>>;
}
