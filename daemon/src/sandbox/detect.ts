// Picks the best backend by trying each.
import { messageOf } from "#protocol";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import type { Children } from "../base/children.ts";
import { kindOf } from "../base/files.ts";
import { findProgram } from "../base/find-program.ts";
import { type Phrase, englishOf, isPhrase } from "../base/phrases.ts";
import type { Backend, Trial } from "./boundary.ts";
import { tryBubblewrap } from "./bubblewrap.ts";
import { tryLandlock } from "./landlock.ts";
import { type LinuxLauncher, tryLauncher } from "./launcher.ts";
import { trySeatbelt } from "./seatbelt.ts";

const TRIAL_TIMEOUT_MS = 10_000;
const notInstalled = () => sandboxMessages.noBubblewrap();

export interface Detection {
  backend: Backend | undefined;
  /** Why each better backend was passed over. */
  faults: Phrase[];
}

export async function detectBackend(
  bwrap: string | undefined,
  packageRoot: string,
  children: Pick<Children, "run">,
): Promise<Detection> {
  const trial: Trial = async (argv) => {
    try {
      const { exitCode, stderr } = await children.run({
        argv,
        cwd: "/",
        env: {},
        timeoutMs: TRIAL_TIMEOUT_MS,
      });
      return exitCode === 0
        ? undefined
        : stderr.toString().trim().split("\n")[0] || `exit code ${exitCode}`;
    } catch (error) {
      return messageOf(error);
    }
  };
  let tried: Promise<LinuxLauncher> | undefined;
  const launcher = () => (tried ??= tryLauncher(packageRoot, trial));
  const candidates: Partial<Record<NodeJS.Platform, (() => Promise<Backend | Phrase> | Phrase)[]>> =
    {
      linux: [
        async () => (bwrap ? tryBubblewrap(bwrap, await launcher(), trial) : notInstalled()),
        async () => tryLandlock(await launcher(), trial),
      ],
      darwin: [() => trySeatbelt(trial)],
    };
  const faults = [];
  for (const candidate of candidates[process.platform] ?? [
    () => sandboxMessages.unsupportedPlatform({ platform: process.platform }),
  ]) {
    const outcome = await candidate();
    if (!isPhrase(outcome)) return { backend: outcome, faults };
    faults.push(outcome);
  }
  return { backend: undefined, faults };
}

const installers = {
  "apt-get": "sudo apt-get install bubblewrap",
  dnf: "sudo dnf install bubblewrap",
  pacman: "sudo pacman -S bubblewrap",
  zypper: "sudo zypper install bubblewrap",
  apk: "sudo apk add bubblewrap",
};

/** The one step that would give this machine a better sandbox. */
export function improvementOf({ faults }: Detection): Phrase | undefined {
  if (faults.length === 0) return undefined;
  if (process.platform === "win32") return sandboxMessages.useWsl();
  if (process.platform !== "linux") return undefined;
  if (faults.map(englishOf).includes(notInstalled().text)) {
    const found = Object.entries(installers).find(([name]) => findProgram(name, "/usr/bin:/sbin"));
    return found
      ? sandboxMessages.runInstaller({ command: found[1] })
      : sandboxMessages.installBubblewrap();
  }
  if (kindOf("/.dockerenv")) return sandboxMessages.allowNamespaces();
  return kindOf("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
    ? sandboxMessages.liftAppArmor()
    : sandboxMessages.raiseNamespaces();
}
