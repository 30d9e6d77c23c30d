// The daemon's start, and its only reader of the process's arguments, environment and signals.
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import {
  type Install,
  OrcaError,
  daemonScript,
  homePaths,
  orcaHomeOf,
  serviceEnvironment,
  socketPathOf,
} from "#protocol";
import { serverMessages } from "#protocol/messages/daemon/server";
import { type OrderedHooks, orderHooks } from "./agent/hook-order.ts";
import { openLog } from "./base/logger.ts";
import { englishOf } from "./base/phrases.ts";
import { acquireLock } from "./base/process-lock.ts";
import { ownPlace } from "./base/process-place.ts";
import { HostChildren } from "./commands/host-children.ts";
import { TaskHost } from "./commands/task-host.ts";
import { keyStoreOf } from "./config/key-store.ts";
import { MeteredModels } from "./features/requests/cost/meter.ts";
import { Catalog } from "./models/catalog.ts";
import { createModels } from "./models/index.ts";
import { Tasks } from "./scheduler/tasks.ts";
import { App } from "./server/app/index.ts";
import { AppPort } from "./server/app/port.ts";
import { commandMethods } from "./server/command-methods.ts";
import { Lifecycle, startFailure } from "./server/lifecycle.ts";
import { listenLocally, tokenAt } from "./server/listen.ts";
import { loginEnvironment } from "./server/login-environment.ts";
import { remoteMethods } from "./server/remote.ts";
import { Server } from "./server/server.ts";
import { sessionMethods } from "./server/session-methods.ts";
import { turnMethods } from "./server/turn-methods.ts";
import type { Feature } from "./session/feature.ts";
import type { Runtime } from "./session/runtime.ts";
import { settleSalvage } from "./session/salvage.ts";
import { Sessions } from "./session/sessions.ts";
import { inspectStore } from "./store/inspector.ts";
import { openStore } from "./store/open.ts";
import { ToolPipeline } from "./tools/pipeline.ts";
import { createFeatures } from "./wiring/features.ts";
import { hookOrder } from "./wiring/order.ts";

async function serve(install: Install): Promise<void> {
  const {
    values: flags,
    positionals: [storePath, salvagePath],
  } = parseArgs({
    options: { "on-demand": { type: "boolean" }, "inspect-store": { type: "boolean" } },
    allowPositionals: true,
  });
  if (flags["inspect-store"] && storePath) process.exit(inspectStore(storePath, salvagePath));
  const { build } = install;
  const ownEnv = serviceEnvironment(process.env);
  const home = orcaHomeOf(ownEnv);
  const paths = homePaths(home);
  mkdirSync(paths.run, { recursive: true, mode: 0o700 });
  const lock = await acquireLock(paths.run, "daemon", ownPlace());
  if (!lock.acquired) {
    if (flags["on-demand"]) return;
    throw new OrcaError(serverMessages.alreadyRuns({ home, holderPid: lock.holderPid }));
  }

  const log = openLog(paths.log);
  // lmdb rejects a second, unobserved promise for each failed commit.
  process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  process.on("uncaughtExceptionMonitor", (error) => log.fatal({ err: error }, "crashed"));
  // The client that started the daemon closes these pipes once it has connected.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  // While the daemon boots, so that the masks know its keys by the first prompt.
  void keyStoreOf(home).preload(ownEnv);
  const token = tokenAt(paths.token);
  // Before the task host is told which ports are closed to the commands that it still runs.
  const port = new AppPort(home);
  const host = new TaskHost({ install, home, token, env: ownEnv });
  const children = new HostChildren(host);
  const opened = await openStore(home, [daemonScript(install), "--inspect-store"]);
  const { store } = opened;
  // Features are made from the runtime that holds them, so these two are filled in below.
  const features: Feature[] = [];
  const hooks: OrderedHooks = { turn: [], prompt: [], request: [], call: [], finish: [] };
  const models = new MeteredModels(createModels(new Catalog(home, log)), store);
  const runtime: Runtime = {
    home,
    log,
    store,
    tasks: new Tasks(store),
    backup: host,
    agent: { hooks, models, pipeline: new ToolPipeline(hooks) },
    features,
    notices: [],
  };
  const sessions = new Sessions(runtime);
  const server = new Server({ token, build, store, log });
  const services = { runtime, sessions, server, host, children, models, install, env: ownEnv };
  const { named, checkedFirst } = createFeatures(services);
  const atLogin = () => loginEnvironment(children, ownEnv);
  const app = new App({ ...services, port, loginEnvironment: atLogin });
  features.push(...Object.values(named), app);
  Object.assign(hooks, orderHooks(named, hookOrder));

  const socket = await socketPathOf(home, "daemon");
  const exit = () => {
    try {
      // Otherwise the socket and the store at these paths are another daemon's.
      if (lock.isHeld()) {
        stopListening();
        opened.markClean();
      }
    } finally {
      lock.release();
      process.exit(0);
    }
  };
  const lifecycle = new Lifecycle({ runtime, sessions, server, build, socket, exit });
  server.serve({
    ...lifecycle.methods(),
    ...checkedFirst(sessionMethods(sessions, runtime)),
    ...checkedFirst(turnMethods(sessions)),
    ...commandMethods(sessions, runtime),
    ...remoteMethods(server, atLogin),
    ...app.handlers,
  });
  for (const { methods } of features) server.serve(checkedFirst(methods ?? {}));

  if (opened.salvagedFrom) {
    await settleSalvage(sessions, runtime, opened.salvagedFrom);
    opened.salvageSettled();
  }
  await sessions.restoreEnvironments();
  for (const feature of features) await feature.start?.();
  sessions.recoverTurns();
  const stopListening = await listenLocally(socket, (stream) =>
    server.accept(stream, {
      isRemote: false,
      environment: (given) => Promise.resolve(given ?? ownEnv),
    }),
  );
  void app.resume();

  process.on("SIGINT", () => void lifecycle.stop({ handover: false }));
  for (const signal of ["SIGTERM", "SIGHUP"])
    process.on(signal, () => void lifecycle.stop({ handover: true }));
  if (flags["on-demand"]) lifecycle.exitWhenIdle();
  lifecycle.exitWhenHomeGoes(lock.isHeld);
  log.info({ build, afterCrash: lock.lastHolderCrashed }, "listening");
  process.stdout.write(`Orca daemon ${build.version} listens at ${socket}\n`);
}

/** Resolves once the daemon listens. */
export function main(install: Install): Promise<void> {
  return serve(install).catch((error: unknown) => {
    process.stderr.write(`${englishOf(startFailure(error, orcaHomeOf(process.env)))}\n`);
    process.exit(1);
  });
}
