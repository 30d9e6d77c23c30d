import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { OrcaError, type Wording, messageOf } from "#protocol";
import { workflowMessages } from "#protocol/messages/daemon/workflows";
import { abortable } from "../../../base/async.ts";
import { phraseFrom } from "../../../base/phrases.ts";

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
  | { kind: "failed"; message: string; wording: Wording };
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
    worker.on("error", (error) =>
      reject(new OrcaError(workflowMessages.crashed({ name: setup.name, cause: error.message }))),
    );
    worker.on("message", (message: FromScript) => {
      if (message.kind === "done") return resolve(message.result);
      if (message.kind === "failed")
        return reject(new OrcaError(phraseFrom(message.message, message.wording)));
      agent(JSON.parse(message.request)).then(
        (result) => reply({ id: message.id, result: JSON.stringify(result) }),
        (error: unknown) => reply({ id: message.id, error: messageOf(error) }),
      );
    });
  });
  const result = await abortable(ended, signal).finally(() => void worker.terminate());
  if (result.length > MAX_RESULT_BYTES)
    throw new OrcaError(workflowMessages.resultTooLarge({ name: setup.name }));
  return JSON.parse(result);
}

/** Throws unless the script compiles. */
export async function checkScript(packageRoot: string, setup: ScriptSetup): Promise<void> {
  if (Buffer.byteLength(setup.source) > MAX_SCRIPT_BYTES)
    throw new OrcaError(workflowMessages.scriptTooLarge());
  const { signal } = new AbortController();
  await runScript(packageRoot, { ...setup, checkOnly: true }, () => Promise.resolve(), signal);
}
