import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { codeOf } from "#protocol/wire/errors";
import { statFields } from "./linux-process.ts";

/** Pids are reused, so a process is known by its pid and its start time. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

function startTimeOf(pid: number): string | undefined {
  try {
    if (process.platform === "linux") {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      const [state, ...fields] = statFields(stat);
      const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
      return state === "Z" ? undefined : `${boot}:${fields[18]}`;
    }
    process.kill(pid, 0);
    if (process.platform === "win32") return "unknown";
    const env = { LC_ALL: "C", TZ: "UTC" };
    return execFileSync("/bin/ps", ["-o", "lstart=", "-p", String(pid)], {
      encoding: "utf8",
      env,
    }).trim();
  } catch (error) {
    if (codeOf(error) === "EMFILE") throw error;
    return undefined;
  }
}

export const identityOf = (pid: number): ProcessIdentity => ({
  pid,
  started: startTimeOf(pid) ?? "",
});

export const isAlive = ({ pid, started }: ProcessIdentity): boolean => startTimeOf(pid) === started;

/** An identity that costs no child process: outside Linux it has the time by which `pid` had begun. */
export const sightingOf = (pid: number): ProcessIdentity =>
  process.platform === "linux" ? identityOf(pid) : { pid, started: String(Date.now()) };

/** A later process with the same pid began after the sighting. */
export const isStillThere = (seen: ProcessIdentity): boolean =>
  process.platform === "linux"
    ? isAlive(seen)
    : Date.parse(`${startTimeOf(seen.pid)} UTC`) <= Number(seen.started);
