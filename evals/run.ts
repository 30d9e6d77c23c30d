// One task, through the `orca exec` that users run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { faultOf, withRepo } from "./repo.ts";
import type { Task } from "./task.ts";

const EVALS = fileURLToPath(new URL(".", import.meta.url));
const ORCA = fileURLToPath(new URL("../bin/orca.cjs", import.meta.url));
const LIMITS = ["--max-turns", "40", "--max-wall-time-secs", "900"];

export interface Result {
  name: string;
  /** Why the task failed. */
  fault?: string;
  requests: number;
  calls: number;
  failedCalls: number;
  inputTokens: number;
  cacheTokens: number;
  /** Undefined for a model with no known price. */
  costUsd?: number;
}

/** The fields of `exec --json` that are read here. */
interface Line {
  type: string;
  payload: {
    status?: string;
    message?: string;
    raw_arguments?: string;
    input_tokens?: number;
    cache_tokens?: number;
    estimated_cost_usd?: number;
    unpriced?: boolean;
  };
}

/** Aborting sends SIGTERM, and still waits for the process, which cancels its run first. */
export async function orca(args: string[], signal?: AbortSignal) {
  const child = spawn(process.execPath, [ORCA, ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const stop = () => child.kill();
  signal?.addEventListener("abort", stop);
  const [out, err] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  signal?.removeEventListener("abort", stop);
  return { code: child.exitCode, out, err };
}

/** Throws if the model was never reached, since that says nothing of the model. */
export function runTask(task: Task, flags: string[], signal: AbortSignal): Promise<Result> {
  return withRepo(task, async (repo) => {
    const fixed = ["--json", "--no-history", "--mode", "auto-edit", "--cwd", repo.path, ...LIMITS];
    const { out, err } = await orca(["exec", ...fixed, ...flags, "--", task.prompt], signal);
    signal.throwIfAborted();
    const lines = out.split("\n").flatMap((line) => (line ? [JSON.parse(line) as Line] : []));
    const of = (type: string) =>
      lines.flatMap((line) => (line.type === type ? [line.payload] : []));
    const [usage, error] = [of("usage.updated").at(-1), of("error").at(-1)?.message];
    if (!usage) throw new Error(error ?? (err.trim() || "The model gave no reply."));

    const calls = of("tool.call.requested");
    const hasPeeked = calls.some((call) => call.raw_arguments?.includes(EVALS.slice(0, -1)));
    const fault = hasPeeked ? "it looked at the verifiers" : faultOf(task, repo);
    const status = of("session.completed")[0]?.status;
    const hasFailed = (call: Line["payload"]) =>
      call.status === "failed" || call.status === "denied";
    return {
      name: task.name,
      fault: fault && (status === "success" ? fault : `${error ?? status}; ${fault}`),
      requests: of("turn.started").length + of("provider.retry").length,
      calls: calls.length,
      failedCalls: of("tool.call.completed").filter(hasFailed).length,
      inputTokens: usage.input_tokens ?? 0,
      cacheTokens: usage.cache_tokens ?? 0,
      costUsd: usage.unpriced ? undefined : usage.estimated_cost_usd,
    };
  });
}
