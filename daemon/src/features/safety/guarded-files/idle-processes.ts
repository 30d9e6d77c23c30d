// Proves that the processes of sandboxed commands have not run between two moments, and so wrote nothing.
//
// The kernel's counts of writes would prove less: they miss a rename, a mapped file, and a child that
// nobody waited for.
import { namesIn } from "../../../base/files.ts";
import { linuxProcess, readProc } from "../../../base/linux-process.ts";

/** A process that starts or ends during a listing spoils it. */
const MAX_TRIES = 4;

const fieldOf = (status: string, name: string) => status.split(`\n${name}:\t`)[1]?.split(/\s/)[0];

/** A sandboxed command has one more seccomp filter than Orca, and cannot remove it. */
const filtersOf = (pid: number | "self") => fieldOf(readProc(`${pid}/status`), "Seccomp_filters");

/** The confined processes of the commands that lead these sessions, if all can be accounted for. */
function processesOf(leaders: number[]): number[] | undefined {
  const all = [];
  for (const pid of namesIn("/proc").map(Number).filter(Boolean)) {
    const found = linuxProcess(pid);
    // It may have left a child that the listing lacks.
    if (!found) return undefined;
    all.push({ pid, ...found });
  }
  const own = filtersOf("self");
  const confined = [];
  for (const leader of leaders) {
    const members = new Set(all.filter(({ session }) => session === leader).map(({ pid }) => pid));
    for (const member of members)
      for (const { pid, parent } of all) if (parent === member) members.add(pid);
    // The supervisor has timers of its own, and touches a file only when a command asks it to.
    const orcas = [...members].filter((pid) => filtersOf(pid) === own);
    // Without one to adopt orphans, a process could leave the tree.
    if (!orcas.some((pid) => readProc(`${pid}/cmdline`).includes("\0--supervise\0"))) return [];
    confined.push(...[...members].filter((pid) => !orcas.includes(pid)));
  }
  return confined;
}

/** How often each thread has left the processor. Nothing if one is on it, or waits for it or the disk. */
function switchesOf(pids: number[]): string | undefined {
  const counts = [];
  for (const pid of pids) {
    const threads = namesIn(`/proc/${pid}/task`);
    if (threads.length === 0) return undefined;
    for (const thread of threads) {
      const status = readProc(`${pid}/task/${thread}/status`);
      const [state = "", ...switches] = [
        "State",
        "voluntary_ctxt_switches",
        "nonvoluntary_ctxt_switches",
      ].map((name) => fieldOf(status, name));
      if (!/^[STZ]$/.test(state) || switches.includes(undefined)) return undefined;
      counts.push([thread, ...switches]);
    }
  }
  return counts.join(" ");
}

/** Commands at a moment when all their processes slept. */
export class IdleProcesses {
  private constructor(
    private readonly pids: number[],
    private readonly switches: string,
  ) {}

  /** Nothing if a process is awake, or the system cannot tell. `last` is of the same commands. */
  static of(leaders: number[], last?: IdleProcesses): IdleProcesses | undefined {
    if (process.platform !== "linux") return undefined;
    if (last?.haveNotRun()) return last;
    let pids = last?.pids;
    for (let tries = 0; tries < MAX_TRIES; tries += 1) {
      // Counted first, so that a fork shows either in the listing or in the next count.
      const switches = pids && switchesOf(pids);
      const listed = processesOf(leaders);
      if (listed?.length === 0) return undefined;
      if (listed && String(listed) === String(pids))
        return switches ? new IdleProcesses(listed, switches) : undefined;
      pids = listed ?? pids;
    }
    return undefined;
  }

  haveNotRun(): boolean {
    return switchesOf(this.pids) === this.switches;
  }
}
