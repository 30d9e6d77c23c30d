import type { Environment } from "#protocol";
import type { Agent } from "../agent/loop.ts";
import type { Logger } from "../base/logger.ts";
import type { Tasks } from "../scheduler/tasks.ts";
import type { Store } from "../store/store.ts";
import type { EnvironmentKeeper } from "./environment-keeper.ts";
import type { Feature } from "./feature.ts";

/** The parts of the daemon that sessions run on. */
export interface Runtime {
  home: string;
  log: Logger;
  store: Store;
  tasks: Tasks;
  keeper: EnvironmentKeeper;
  agent: Agent;
  features: Feature[];
  /** What happened to the home itself, for the next client that opens a session. */
  notices: string[];
}

/** Environments are kept for this many sessions; an older one takes its next client's. */
const MAX_ENVIRONMENTS = 1000;

/** Each session's environment and credentials. They exist in memory only. */
export class Environments {
  private readonly byId = new Map<string, Environment>();

  get(sessionId: string): Environment | undefined {
    return this.byId.get(sessionId);
  }

  set(sessionId: string, env: Environment): void {
    this.byId.delete(sessionId);
    this.byId.set(sessionId, env);
    const [oldest] = this.byId.keys();
    if (oldest && this.byId.size > MAX_ENVIRONMENTS) this.byId.delete(oldest);
  }

  delete(sessionId: string): void {
    this.byId.delete(sessionId);
  }
}
