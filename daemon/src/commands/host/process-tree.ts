// Finds and stops all the processes that came from one.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { linuxProcess, readProc } from "../../base/linux-process.ts";
import { JOB_VARIABLE } from "../host-protocol.ts";

const TERM_GRACE_MS = 2000;
const KILL_GRACE_MS = 2000;
const LOOK_AGAIN_MS = 20;
/** Too short a time for the system's pids to have gone all the way round. */
const YOUNG_MS = 1000;

const run = promisify(execFile);

interface Entry {
  pid: number;
  parent: number;
  /** Its session on Linux, and its process group elsewhere. */
  leader: number;
  /** With the pid, this tells it from a later process. */
  started: string;
}

function linuxProcesses(fromPid: number): Entry[] {
  const hasWrapped = Number(readProc("loadavg").split(" ")[4]) < fromPid;
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid >= (hasWrapped ? 1 : fromPid))
    .flatMap((pid) => {
      const found = linuxProcess(pid);
      return found?.isAlive ? [{ ...found, pid, leader: found.session }] : [];
    });
}

async function psProcesses(): Promise<Entry[]> {
  const { stdout } = await run("/bin/ps", ["-axo", "pid=,ppid=,pgid=,stat=,lstart="]);
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.+)$/gm)].map(
    ([, pid, parent, leader, started = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      leader: Number(leader),
      started,
    }),
  );
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

export class ProcessTree {
  /** Members stay members when the death of a parent cuts them loose. */
  private readonly known = new Map<number, string>();
  private stopping: Promise<void> | undefined;

  /**
   * @param pid A session's leader.
   * @param jobIds The values of the job's variable that mark a member.
   */
  constructor(
    private readonly pid: number | undefined,
    private readonly jobIds: (string | undefined)[] = [],
    private readonly startedAt = Date.now(),
  ) {}

  /** One system call that, after most commands, shows that nothing is left. */
  hasGroup(): boolean {
    return this.pid !== undefined && process.platform !== "win32" && signal(-this.pid, 0);
  }

  async members(): Promise<number[]> {
    if (process.platform === "win32") return [];
    const isLinux = process.platform === "linux";
    const fromPid = Date.now() - this.startedAt < YOUNG_MS ? (this.pid ?? 1) : 1;
    const all = isLinux ? linuxProcesses(fromPid) : await psProcesses();
    const found = all.filter(
      ({ pid, leader, started }) =>
        leader === this.pid || this.known.get(pid) === started || (isLinux && this.isMarked(pid)),
    );
    const members = new Set(found);
    for (const member of members) {
      this.known.set(member.pid, member.started);
      for (const entry of all) if (entry.parent === member.pid) members.add(entry);
    }
    return [...members].map(({ pid }) => pid);
  }

  /** TERM, then KILL. An interactive shell ignores TERM, so a terminal's tree is also hung up on. */
  stop({ hangsUp = false } = {}): Promise<void> {
    return (this.stopping ??= this.end(hangsUp));
  }

  /** At once, and the group first: that is one step, which no fork can outrun. */
  async kill(): Promise<void> {
    if (this.pid) signal(-this.pid, "SIGKILL");
    // A member may lead a group of its own.
    for (const pid of await this.members()) for (const each of [-pid, pid]) signal(each, "SIGKILL");
  }

  private isMarked(pid: number): boolean {
    const environment = this.jobIds.some(Boolean) ? readProc(`${pid}/environ`) : "";
    return this.jobIds.some((id) => id && environment.includes(`${JOB_VARIABLE}=${id}\0`));
  }

  private async end(hangsUp: boolean): Promise<void> {
    if (process.platform === "win32") {
      // It fails when the process has gone already.
      await run("taskkill", ["/T", "/F", "/PID", String(this.pid)]).catch(() => {});
      return;
    }
    for (const pid of await this.members()) {
      signal(pid, "SIGTERM");
      if (hangsUp) signal(pid, "SIGHUP");
      signal(pid, "SIGCONT");
    }
    const killAt = Date.now() + TERM_GRACE_MS;
    while (Date.now() < killAt + KILL_GRACE_MS) {
      await sleep(LOOK_AGAIN_MS);
      const left = await this.members();
      if (left.length === 0) return;
      if (Date.now() >= killAt) for (const pid of left) signal(pid, "SIGKILL");
    }
  }
}
