import type { Agent } from "../agent/loop.ts";
import type { Logger } from "../base/logger.ts";
import type { Phrase } from "../base/phrases.ts";
import type { Tasks } from "../scheduler/tasks.ts";
import type { Store } from "../store/store.ts";
import type { EnvironmentBackup } from "./environments.ts";
import type { Feature } from "./feature.ts";

/** The parts of the daemon that sessions run on. */
export interface Runtime {
  home: string;
  log: Logger;
  store: Store;
  tasks: Tasks;
  backup: EnvironmentBackup;
  agent: Agent;
  features: Feature[];
  /** What happened to the home itself, for the next client that opens a session. */
  notices: Phrase[];
}
