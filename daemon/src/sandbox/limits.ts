// How much of the machine one command may take: well above what a build needs.
import { availableParallelism, totalmem } from "node:os";
import type { Limits } from "../base/children.ts";
import type { Config } from "../config/schema.ts";

const MIN_PROCESSES = 2048;
const PROCESSES_PER_CORE = 128;
const SHARE_OF_MEMORY = 0.8;

let memory: number | undefined;
let cores: number | undefined;

export function limitsOf({ sandbox: { max_processes, max_memory_mb } = {} }: Config): Limits {
  memory ??= Math.min(totalmem(), process.constrainedMemory() || Infinity);
  cores ??= availableParallelism();
  return {
    processes: max_processes ?? Math.max(MIN_PROCESSES, PROCESSES_PER_CORE * cores),
    memoryBytes: max_memory_mb ? max_memory_mb * 2 ** 20 : SHARE_OF_MEMORY * memory,
  };
}
