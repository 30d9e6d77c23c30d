// Where a process runs, in terms that a change of the machine's name leaves alone.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { orUndefined } from "./or-undefined.ts";

/** A field is absent where the system has no such thing, and in the locks of older versions. */
export interface Place {
  host: string;
  /** It outlasts reboots. A machine that was cloned from an image may share it. */
  machine?: string;
  /** The run of the kernel, which containers share. */
  boot?: string;
  /** Pids mean something only within it. */
  pidSpace?: string;
}

const ifKnown = (read: () => string | undefined) => orUndefined(read)?.trim() || undefined;

function machineId(): string | undefined {
  if (process.platform !== "darwin") return readFileSync("/etc/machine-id", "utf8");
  const args = ["-rd1", "-c", "IOPlatformExpertDevice"];
  return /"IOPlatformUUID" = "(.+)"/.exec(execFileSync("/usr/sbin/ioreg", args).toString())?.[1];
}

export function ownPlace(): Place {
  const machine = ifKnown(machineId);
  return {
    host: hostname(),
    // The id itself is not for other machines to read.
    machine: machine && createHash("sha256").update(`orca ${machine}`).digest("hex").slice(0, 32),
    boot: ifKnown(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8")),
    pidSpace: ifKnown(() => readlinkSync("/proc/self/ns/pid")),
  };
}
