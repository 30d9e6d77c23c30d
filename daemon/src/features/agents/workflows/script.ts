import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { OrcaError, messageOf } from "#protocol";
import { abortable } from "../../../base/async.ts";

const MAX_SCRIPT_BYTES = 1024 * 1024;
const MAX_RESULT_BYTES = 4 * 1024 * 1024;

export interface ScriptSetup {
  name: string;
  source: string;
  given: unknown;
  startedAt: number;
  seed: number;
  /** Compile it, and run nothing. */
  checkOnly?: boolean;
}

/** Requests and results are JSON texts. */
export type FromScript =
  | { kind: "agent"; id: number; request: string }
  | { kind: "done"; result: string }
  | { kind: "failed"; message: string };
export type ToScript = { id: number } & ({ result: string } | { error: string });

/** Resolves with the script's default export. `agent` serves its calls. */
export async function runScript(
  packageRoot: string,
  setup: ScriptSetup,
  agent: (request: unknown) => Promise<unknown>,
  signal: AbortSignal,
): Promise<unknown> {
  const worker = new Worker(join(packageRoot, "bin", "orca-workflow.cjs"), {
    workerData: setup,
    env: {},
  });
  const reply = (message: ToScript) => worker.postMessage(message);
  const ended = new Promise<string>((resolve, reject) => {
    worker.on("error", (error) => reject(new OrcaError(`${setup.name}: ${error.message}`)));
    worker.on("message", (message: FromScript) => {
      if (message.kind === "done") return resolve(message.result);
      if (message.kind === "failed") return reject(new OrcaError(message.message));
      agent(JSON.parse(message.request)).then(
        (result) => reply({ id: message.id, result: JSON.stringify(result) }),
        (error: unknown) => reply({ id: message.id, error: messageOf(error) }),
      );
    });
  });
  const result = await abortable(ended, signal).finally(() => void worker.terminate());
  if (result.length > MAX_RESULT_BYTES)
    throw new OrcaError(`The result of ${setup.name} is over 4 MiB.`);
  return JSON.parse(result);
}

/** Throws unless the script compiles. */
export async function checkScript(packageRoot: string, setup: ScriptSetup): Promise<void> {
  if (Buffer.byteLength(setup.source) > MAX_SCRIPT_BYTES)
    throw new OrcaError("A workflow script may be at most 1 MiB.");
  const { signal } = new AbortController();
  await runScript(packageRoot, { ...setup, checkOnly: true }, () => Promise.resolve(), signal);
}
