// The options of Orca's launcher, which both Linux backends use. Its source is in daemon/launcher.
import { join } from "node:path";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import { taskCount } from "../base/linux-process.ts";
import type { Phrase } from "../base/phrases.ts";
import { type Restrictions, type Trial, isRoot, rootCapabilities } from "./boundary.ts";

const THREADS_PER_PROCESS = 4;

/** The rest of /dev stays closed, since root could read whole disks there. */
export const devices = ["null", "zero", "full", "random", "urandom", "tty"].map(
  (name) => `/dev/${name}`,
);
/** A browser writes there to enter its own sandbox. Root could change the kernel's settings. */
export const ownProcesses = (): string[] => (isRoot() ? [] : ["/proc"]);

export interface LinuxLauncher {
  path: string;
  /** Why it cannot supervise a command here, if it cannot. It then leaves a command only the proxy. */
  fault: string | undefined;
}

export async function tryLauncher(packageRoot: string, trial: Trial): Promise<LinuxLauncher> {
  const path = join(packageRoot, "daemon", "launcher", `linux-${process.arch}`);
  return {
    path,
    fault: await trial([path, "--mask", "--supervise", "", "", "--", "/bin/sh", "-c", ":"]),
  };
}

export function keptCapabilities(): string[] {
  const bits = Object.values(rootCapabilities).reduce((all, bit) => all | (1 << bit), 0);
  return ["--capabilities", String(isRoot() ? bits : 0)];
}

/** The kernel counts all of a user's threads. This slows a fork bomb until the task host ends it. */
export function limiter(): (restrictions: Restrictions) => string[] {
  const running = taskCount();
  return ({ limits }) => ["--limit", String(running + THREADS_PER_PROCESS * limits.processes)];
}

/** Signals stay blocked, so that only the command gets them, until an `--unmask`. */
export function confining(
  { fault }: LinuxLauncher,
  { networkPolicy, pass }: Restrictions,
): string[] {
  return fault === undefined
    ? ["--mask", "--supervise", pass?.brokerSocket ?? "", pass?.ticket ?? ""]
    : ["--mask", "--only", networkPolicy.network === "any" ? "any" : String(pass?.proxyPort ?? 0)];
}

export const lacksOf = ({ fault }: LinuxLauncher): Phrase | undefined =>
  fault && sandboxMessages.onlyProxy({ fault });
