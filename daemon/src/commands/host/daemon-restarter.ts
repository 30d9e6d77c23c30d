import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { successorCommand } from "#protocol/node/successor";
import { coversForPrivateFds } from "./spawn.ts";

/** The wait before each new daemon. One that keeps dying is then left for a client to start. */
const DELAYS_MS = [100, 500, 1000, 2000, 5000];
/** Deaths further apart than this are not counted together. */
const MEMORY_MS = 60_000;
/** After a handover, the client that asked for it starts the daemon that it wants. */
const HANDOVER_MS = 5000;

/** Starts a daemon in place of one that went away under work in flight, or under an open page. */
export class DaemonRestarter {
  /** That of the latest daemon. */
  daemonScript: string | undefined;
  private attempts = 0;
  private lastAttemptAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly isNeeded: () => boolean) {}

  schedule(argv: string[], { afterHandover = false } = {}): void {
    if (Date.now() - this.lastAttemptAt > MEMORY_MS) this.attempts = 0;
    const delay = afterHandover ? HANDOVER_MS : DELAYS_MS[this.attempts];
    clearTimeout(this.timer);
    if (delay !== undefined) this.timer = setTimeout(() => this.revive(argv), delay);
  }

  private revive(argv: string[]): void {
    if (!this.isNeeded()) return;
    this.attempts++;
    this.lastAttemptAt = Date.now();
    const isRemoved = this.daemonScript !== undefined && !existsSync(this.daemonScript);
    const successor = isRemoved ? successorCommand(process.env) : undefined;
    const [file = "", ...args] = successor ? [successor, "daemon", "start"] : argv;
    const tryAgain = () => this.isNeeded() && this.schedule(argv);
    spawn(file, args, {
      detached: true,
      windowsHide: true,
      stdio: ["ignore", "ignore", "ignore", ...coversForPrivateFds()],
    })
      .once("error", tryAgain)
      .once("exit", tryAgain);
  }
}
