// A daemon loads packages, workers and programs from its install as it needs them. When an upgrade
// has taken that away, the work moves to a daemon of the new install before any step needs one.
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Environment,
  type Install,
  daemonArguments,
  daemonScript,
  startDetached,
} from "#protocol";
import { successorCommand } from "#protocol/node/successor";
import { abortable } from "../base/async.ts";
import type { Feature } from "../session/feature.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Turn } from "../turn/turn.ts";

const LOOK_EVERY_MS = 2000;
const RETRY_MS = 500;
/** A package manager may remove the old version before it unpacks the new. */
const MAX_WAIT_MS = 60_000;

/** Its hooks must come before all others. */
export function upgrades({ home, log }: Runtime, install: Install, env: Environment): Feature {
  const stamp = () => {
    const stats = statSync(daemonScript(install), { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.birthtimeMs}`;
  };
  const ownStamp = stamp();
  const run = (...argv: string[]) => startDetached(argv, { cwd: home, env });
  let handover: Promise<void> | undefined;
  /** The requests and calls that a handover would repeat, or leave in doubt. */
  let inFlight = 0;

  async function restart(): Promise<void> {
    if (stamp() === undefined) {
      const command = successorCommand(env);
      if (command) await run(command, "daemon", "restart");
      return;
    }
    // The new install is in the old one's place. If it is whole, its daemon loads and finds us.
    if ((await run(process.execPath, ...daemonArguments(install)))?.code !== 0) return;
    await run(process.execPath, join(install.packageRoot, "bin", "orca.cjs"), "daemon", "restart");
  }

  /** It resolves only if no new install takes over, and this daemon must do what it can. */
  async function handOver(): Promise<void> {
    log.info("the install was removed or replaced");
    for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await sleep(RETRY_MS))
      await restart().catch((error: unknown) => log.warn({ err: error }, "cannot hand over"));
    log.warn("no new install took over");
  }

  const handOverIfReplaced = () => (stamp() === ownStamp ? undefined : (handover ??= handOver()));

  async function beforeStep({ signal }: Turn): Promise<undefined> {
    const waiting = handOverIfReplaced();
    if (waiting) await abortable(waiting, signal);
  }

  function undisturbed<Value>(work: Promise<Value>): Promise<Value> {
    inFlight++;
    return work.finally(() => inFlight--);
  }

  return {
    start() {
      // For the time between steps, as when an approval is awaited.
      setInterval(() => void (inFlight === 0 && handOverIfReplaced()), LOOK_EVERY_MS).unref();
    },
    aroundTurn: (turn, work) => beforeStep(turn).then(work),
    aroundRequest: (turn, route, send) => beforeStep(turn).then(() => undisturbed(send(route))),
    beforeTool: ({ turn }) => beforeStep(turn),
    aroundTool: ({ tool }, work) => (tool.resume ? work() : undisturbed(work())),
    beforeFinish: beforeStep,
  };
}
