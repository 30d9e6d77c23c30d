// What Linux's /proc says of a process.
import { readFileSync } from "node:fs";
import { orUndefined } from "./or-undefined.ts";

/** The kernel's flag on a process that it is taking down. */
const PF_EXITING = 4;

/** Empty if it cannot be read: a process may end at any time. */
export const readProc = (path: string): string =>
  orUndefined(() => readFileSync(`/proc/${path}`, "latin1")) ?? "";

/** The fields of a `stat` file after the program's name, which may hold any character. */
export const statFields = (stat: string): string[] =>
  stat.slice(stat.lastIndexOf(")") + 2).split(" ");

export interface LinuxProcess {
  parent: number;
  group: number;
  session: number;
  /** With the pid, this tells it from a later process. */
  started: string;
  isAlive: boolean;
}

export function linuxProcess(pid: number): LinuxProcess | undefined {
  const stat = readProc(`${pid}/stat`);
  if (!stat) return undefined;
  const [state, parent, group, session, ...rest] = statFields(stat);
  return {
    parent: Number(parent),
    group: Number(group),
    session: Number(session),
    started: rest[15] ?? "",
    isAlive: state !== "Z" && !(Number(rest[2]) & PF_EXITING),
  };
}

/** All the machine's processes and threads. */
export const taskCount = (): number => Number(/\/(\d+)/.exec(readProc("loadavg"))?.[1] ?? 0);
