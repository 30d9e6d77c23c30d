import { workerOf } from "../base/worker.ts";
import { type Decision, decide } from "./decide.ts";
import type { Request } from "./findings.ts";
import { needsThread } from "./shell/script.ts";

const inWorker = workerOf<{ decide: typeof decide }>("policy");

/** `decide`, off the daemon's thread for a long script: each of its words may cost a look at the disk. */
export async function decideOffThread(request: Request): Promise<Decision> {
  const isLong = request.script && needsThread(request.intent.command?.script ?? "");
  return isLong ? inWorker("decide", [request]) : decide(request);
}
