import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";

function readProc(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The processes that a test started, known by their scratch HOME. Linux only; elsewhere none. */
export function processesWithHome(home) {
  const pids = existsSync("/proc") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids
    .filter((pid) => `\0${readProc(pid, "environ")}`.includes(`\0HOME=${home}\0`))
    .map((pid) => ({
      pid: Number(pid),
      command: readProc(pid, "cmdline").replaceAll("\0", " ").trim(),
    }));
}

/** A field of /proc/PID/status, such as RssAnon, in MB. */
export const memoryOf = (pid, field = "RssAnon") =>
  Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(readProc(pid, "status"))?.[1]) / 1024;

export function kill(pid, signal = "SIGKILL") {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Stops them all before it kills any, so that the task host cannot start another daemon. */
export function killAllWithHome(home, isSpared = (_process) => false) {
  const find = () => processesWithHome(home).filter((each) => !isSpared(each));
  for (let left; (left = find()).length > 0;) {
    for (const signal of ["SIGSTOP", "SIGKILL"]) for (const { pid } of left) kill(pid, signal);
  }
}

/** Call with a test's `this`. In CI it is a failure. */
export function skipBecause(context, reason) {
  if (process.env.CI) throw new Error(`${reason}, and CI skips nothing.`);
  console.log(`      skipped: ${reason}`);
  context.skip();
}

export function needsProgram(context, program) {
  if (spawnSync("sh", ["-c", 'command -v "$1"', "sh", program]).status !== 0)
    skipBecause(context, `${program} is not installed`);
}

export function needsLinux(context) {
  if (process.platform !== "linux") skipBecause(context, "It needs Linux");
}
