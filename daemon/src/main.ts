// The daemon's wiring, and its only reader of the process's arguments, environment and signals.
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
import { openLog } from "./base/logger.ts";
import { acquireLock } from "./base/process-lock.ts";
import { ownPlace } from "./base/process-place.ts";
import { HostChildren } from "./commands/host-children.ts";
import { Launcher } from "./commands/launcher.ts";
import { TaskHost } from "./commands/task-host.ts";
import { asides } from "./features/asides/index.ts";
import { Automations } from "./features/automations/automations.ts";
import { automationsFeature } from "./features/automations/index.ts";
import { changedFiles, diffText, diffToReview } from "./features/changes/diff.ts";
import { changes } from "./features/changes/index.ts";
import { Commands } from "./features/commands/commands.ts";
import { commandsFeature } from "./features/commands/index.ts";
import { verifier } from "./features/commands/verifier.ts";
import { compaction } from "./features/compaction/index.ts";
import { cost } from "./features/cost/index.ts";
import { MeteredModels } from "./features/cost/meter.ts";
import { customTools } from "./features/custom-tools/index.ts";
import { files } from "./features/files/index.ts";
import { goals } from "./features/goals/index.ts";
import { hooks } from "./features/hooks/index.ts";
import { HookRunner } from "./features/hooks/runner.ts";
import { instructions } from "./features/instructions/index.ts";
import { mcp } from "./features/mcp/index.ts";
import { memory } from "./features/memory/index.ts";
import { messages } from "./features/messages/index.ts";
import { Mailbox } from "./features/messages/mailbox.ts";
import { storedImages } from "./features/models/images.ts";
import { modelLists } from "./features/models/index.ts";
import { notifications } from "./features/notify/index.ts";
import { deniedFiles } from "./features/permissions/denied/index.ts";
import { permissions } from "./features/permissions/index.ts";
import { Sandboxes } from "./features/permissions/sandboxes.ts";
import { planning } from "./features/planning/index.ts";
import { pluginHooks, pluginServerFiles, pluginSkillFolders } from "./features/plugins/catalog.ts";
import { plugins } from "./features/plugins/index.ts";
import { project } from "./features/project/index.ts";
import { refusedItems } from "./features/refused-items/index.ts";
import { fallback } from "./features/roles/fallback.ts";
import { light } from "./features/roles/light.ts";
import { vision } from "./features/roles/vision.ts";
import { throwawaySessions, tiedTurns } from "./features/scripted-runs/index.ts";
import { search } from "./features/search/index.ts";
import { secrets } from "./features/secrets/index.ts";
import { settings } from "./features/settings/index.ts";
import { readSkills } from "./features/skills/catalog.ts";
import { skills } from "./features/skills/index.ts";
import { storage } from "./features/storage/index.ts";
import { subagentsFeature } from "./features/subagents/index.ts";
import { Ledger } from "./features/subagents/ledger.ts";
import { ChildRecords } from "./features/subagents/records.ts";
import { Subagents } from "./features/subagents/subagents.ts";
import { supervisor } from "./features/supervisor/index.ts";
import { terminalsFeature } from "./features/terminals/index.ts";
import { Terminals } from "./features/terminals/terminals.ts";
import { browser } from "./features/web/browser/index.ts";
import { web } from "./features/web/index.ts";
import { workflows } from "./features/workflows/index.ts";
import { worktrees } from "./features/worktrees/index.ts";
import { Catalog } from "./models/catalog.ts";
import { createModels } from "./models/index.ts";
import { Leases } from "./scheduler/leases.ts";
import { Tasks } from "./scheduler/tasks.ts";
import { Lifecycle, startFailure } from "./server/lifecycle.ts";
import { listenLocally, tokenAt } from "./server/listen.ts";
import { loginEnvironment } from "./server/login-environment.ts";
import { remoteMethods } from "./server/remote.ts";
import { Server } from "./server/server.ts";
import { sessionMethods } from "./server/session-methods.ts";
import { turnMethods } from "./server/turn-methods.ts";
import { upgrades } from "./server/upgrades.ts";
import type { Feature } from "./session/feature.ts";
import type { Runtime } from "./session/runtime.ts";
import { settleSalvage } from "./session/salvage.ts";
import { Sessions } from "./session/sessions.ts";
import { inspectStore } from "./store/inspector.ts";
import { openStore } from "./store/open.ts";
import { ToolPipeline } from "./tools/pipeline.ts";

/**
 * The order matters. Hooks run in it, so an earlier `around…` hook wraps the later ones. Tools and
 * sections of the system prompt are listed in it. Features start in it, and stop in reverse.
 */
function createFeatures(
  runtime: Runtime,
  sessions: Sessions,
  server: Server,
  host: TaskHost,
  children: HostChildren,
  install: Install,
): Feature[] {
  const { store, log } = runtime;
  const rootJournalOf = (id: string) => sessions.get(id).root.journal;
  const clients = {
    isConnected: (id: string) => [...server.peers].some((peer) => peer.clientId === id),
    onChange: (listener: () => void) => void server.onPeersChange.add(listener),
  };
  const sandboxes = new Sandboxes({
    children,
    packageRoot: install.packageRoot,
    issuePass: (reach) => host.issuePass(reach),
    rootIdOf: (id) => rootJournalOf(id).state.id,
  });
  const launcher = new Launcher(sandboxes, children);
  const terminals = new Terminals(host.jobs, runtime);
  const commands = new Commands(host.jobs, runtime, sessions);
  const subagents = new Subagents({
    runtime,
    sessions,
    children,
    leases: new Leases(store, runtime.tasks),
    records: new ChildRecords(store),
    ledger: new Ledger(store),
  });
  const mailbox = new Mailbox(store);
  const env = serviceEnvironment(process.env);
  const automations = new Automations(runtime, sessions, mailbox, env);
  const recordedChanges = changes(runtime, sessions, { children, env, sandboxes });
  const denied = deniedFiles(children);
  const { areExpendable } = recordedChanges;
  const policy = permissions({ home: runtime.home, rootJournalOf, sandboxes, areExpendable });
  return [
    // Stops last, since the others may need the host until they have.
    { stop: (how) => host.stop(how) },
    tiedTurns(sessions, clients),
    throwawaySessions(sessions, store, log),
    // Outside the hooks, so that what a formatter does to a written file is undone with it.
    recordedChanges,
    // A hook's rewrite of a call is checked for masks, and judged by the policy, like any other call.
    hooks({ runner: new HookRunner(children), sessions, log, pluginHooks }),
    denied,
    secrets(rootJournalOf),
    policy,
    settings(runtime),
    project(children),
    instructions(runtime.home, sessions),
    plugins({ home: runtime.home, children, readSkills }),
    skills(runtime.home, pluginSkillFolders),
    files(children),
    commandsFeature(commands, launcher, runtime, sessions),
    terminalsFeature(terminals, runtime.home, (id) => commands.ptyOf(id)),
    worktrees({ runtime, sessions, terminals }, children),
    notifications(sessions, children),
    web(install),
    browser(runtime.home, children),
    planning(),
    storage(runtime, sessions, recordedChanges.spaces),
    subagentsFeature(subagents, (scope) => diffToReview(scope, children)),
    workflows(runtime, sessions, subagents, install.packageRoot),
    // Outermost of these, so that a request is fitted afresh to the model that stands in.
    fallback(runtime.agent.models),
    compaction(runtime, sessions, changedFiles),
    vision(runtime.agent.models),
    refusedItems(),
    // Inside those, so that nothing is compacted or set aside for the light model's sake.
    light(runtime.agent.models),
    modelLists(runtime.agent.models, runtime.home),
    storedImages(sessions),
    asides(sessions, runtime.agent.models),
    memory(runtime),
    messages(sessions, mailbox),
    automationsFeature(runtime, automations),
    search(runtime, sessions),
    // The first to object sends the model back, so each judges only work that those before it passed.
    verifier({
      commands,
      launcher,
      record: recordedChanges.recordCommand,
      withhold: denied.withhold,
      authorise: (call) => policy.authorise(call),
    }),
    supervisor(runtime.agent.models, { diffText, changedFiles }),
    goals(sessions, runtime.tasks),
    mcp({
      home: runtime.home,
      version: install.build.version,
      children,
      sessions,
      pluginFiles: pluginServerFiles,
    }),
    customTools(runtime.features, launcher),
  ];
}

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
    throw new OrcaError(`A daemon already runs for ${home} (pid ${lock.holderPid}).`);
  }

  const log = openLog(paths.log);
  // lmdb rejects a second, unobserved promise for each failed commit.
  process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  process.on("uncaughtExceptionMonitor", (error) => log.fatal({ err: error }, "crashed"));
  // The client that started the daemon closes these pipes once it has connected.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const token = tokenAt(paths.token);
  const host = new TaskHost({ install, home, token, env: ownEnv });
  const children = new HostChildren(host);
  const opened = await openStore(home, [daemonScript(install), "--inspect-store"]);
  const { store } = opened;
  const features: Feature[] = [];
  const models = new MeteredModels(createModels(new Catalog(home, log)), store);
  const runtime: Runtime = {
    home,
    log,
    store,
    tasks: new Tasks(store),
    keeper: host,
    agent: { hooks: features, models, pipeline: new ToolPipeline(features) },
    features,
    notices: [],
  };
  const sessions = new Sessions(runtime);
  const server = new Server({ token, build, store, log });
  features.push(...createFeatures(runtime, sessions, server, host, children, install));
  features.push(cost(sessions, models));
  features.unshift(upgrades(runtime, install, ownEnv));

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
    ...sessionMethods(sessions, runtime),
    ...turnMethods(sessions),
    ...remoteMethods(server, () => loginEnvironment(children, ownEnv)),
  });
  for (const { methods } of features) server.serve(methods ?? {});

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
    process.stderr.write(`${startFailure(error, orcaHomeOf(process.env))}\n`);
    process.exit(1);
  });
}
