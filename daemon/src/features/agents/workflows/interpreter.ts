// The worker thread that runs one script in QuickJS. A script that spins holds up only this thread.
import { parentPort, workerData } from "node:worker_threads";
import {
  type QuickJSDeferredPromise,
  type QuickJSHandle,
  RELEASE_SYNC,
  newQuickJSWASMModuleFromVariant,
  newVariant,
} from "quickjs-emscripten";
import type { Wording } from "#protocol";
import { workflowMessages } from "#protocol/messages/daemon/workflows";
import { prelude } from "./prelude.ts";
import type { FromScript, ScriptSetup, ToScript } from "./script.ts";

const MAX_MEMORY_MIB = 128;
const MAX_STACK_BYTES = 256 * 1024;
/** For one stretch of the script's own computing; waiting for agents does not count. */
const MAX_COMPUTE_MS = 5000;
const WASM_PAGES_PER_MIB = 16;

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

async function interpret({ name, source, checkOnly, ...setup }: ScriptSetup): Promise<void> {
  const post = (message: FromScript) => parentPort?.postMessage(message);
  // QuickJS cannot count its allocations in this build, so the bound is on the memory itself.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * WASM_PAGES_PER_MIB,
    maximum: MAX_MEMORY_MIB * WASM_PAGES_PER_MIB,
  });
  const runtime = (
    await newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }))
  ).newRuntime();
  runtime.setMaxStackSize(MAX_STACK_BYTES);
  let deadline = Date.now() + MAX_COMPUTE_MS;
  runtime.setInterruptHandler(() => Date.now() > deadline);
  const vm = runtime.newContext();

  const postFailure = ({ text, wording }: { text: string; wording: Wording }) =>
    post({ kind: "failed", message: text, wording });

  function fail(thrown: QuickJSHandle): void {
    const isLate = Date.now() > deadline;
    const error = vm.dump(thrown) as { message?: string; stack?: string } | null;
    const line = error?.stack?.split(`${name}:`)[1]?.match(/^\d+/)?.[0];
    const cause = isLate
      ? workflowMessages.computesTooLong({ seconds: MAX_COMPUTE_MS / 1000 })
      : !error || error.message === "out of memory"
        ? workflowMessages.outOfMemory({ limit: MAX_MEMORY_MIB })
        : (error.message ?? JSON.stringify(error));
    postFailure(
      line
        ? workflowMessages.crashedAt({ name, line, cause })
        : workflowMessages.crashed({ name, cause }),
    );
  }

  const waiting = new Map<number, QuickJSDeferredPromise>();
  let lastId = 0;
  const host = vm.newFunction("host", (request) => {
    const promise = vm.newPromise();
    waiting.set(++lastId, promise);
    post({ kind: "agent", id: lastId, request: vm.getString(request) });
    return promise.handle;
  });
  const install = vm.unwrapResult(vm.evalCode(prelude, "orca"));
  const resultOf = vm.unwrapResult(
    vm.callFunction(install, vm.undefined, host, vm.newString(JSON.stringify(setup))),
  );

  // The export declares the arguments, and must not hide the global that holds their values.
  const module = source.replace(
    /((?:^|;)[ \t]*)export\s+const\s+args\s*=/m,
    "$1globalThis.declaredArgs =",
  );
  const evaluated = vm.evalCode(module, name, { type: "module", compileOnly: checkOnly });
  if (evaluated.error) return fail(evaluated.error);
  if (checkOnly) return post({ kind: "done", result: "null" });
  const finished = vm.unwrapResult(vm.callFunction(resultOf, vm.undefined, evaluated.value));

  function advance(): void {
    const jobs = runtime.executePendingJobs();
    const state = vm.getPromiseState(finished);
    if (jobs.error) fail(jobs.error);
    else if (state.type === "rejected") fail(state.error);
    else if (state.type === "fulfilled") post({ kind: "done", result: vm.getString(state.value) });
    else if (waiting.size === 0) postFailure(workflowMessages.waitsForever({ name }));
  }

  parentPort?.on("message", (reply: ToScript) => {
    deadline = Date.now() + MAX_COMPUTE_MS;
    const promise = waiting.get(reply.id);
    waiting.delete(reply.id);
    if ("result" in reply) vm.newString(reply.result).consume((value) => promise?.resolve(value));
    else vm.newError(reply.error).consume((value) => promise?.reject(value));
    advance();
  });
  advance();
}

export const main = (): Promise<void> => interpret(workerData as ScriptSetup);
