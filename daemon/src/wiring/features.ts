// Where the features meet: each is made here, and handed what it needs of the others.
import type { Environment, Install } from "#protocol";
import type { HostChildren } from "../commands/host-children.ts";
import { Launcher } from "../commands/launcher.ts";
import type { TaskHost } from "../commands/task-host.ts";
import { asides } from "../features/requests/asides/index.ts";
import { Automations } from "../features/agents/automations/automations.ts";
import { automationsFeature } from "../features/agents/automations/index.ts";
import { changedFiles, diffText, diffToReview } from "../features/safety/changes/diff.ts";
import { changes } from "../features/safety/changes/index.ts";
import { Commands } from "../features/work/commands/commands.ts";
import { commandsFeature } from "../features/work/commands/index.ts";
import { verifier } from "../features/work/commands/verifier.ts";
import { compaction } from "../features/requests/compaction/index.ts";
import { cost } from "../features/requests/cost/index.ts";
import type { MeteredModels } from "../features/requests/cost/meter.ts";
import { customTools } from "../features/extensions/custom-tools/index.ts";
import { files } from "../features/work/files/index.ts";
import { fileViews } from "../features/work/files/views.ts";
import { goals } from "../features/agents/goals/index.ts";
import { hooks } from "../features/extensions/hooks/index.ts";
import { HookRunner } from "../features/extensions/hooks/runner.ts";
import { instructions } from "../features/extensions/instructions/index.ts";
import { mcp } from "../features/extensions/mcp/index.ts";
import { memory } from "../features/requests/memory/index.ts";
import { messages } from "../features/agents/messages/index.ts";
import { Mailbox } from "../features/agents/messages/mailbox.ts";
import { storedImages } from "../features/requests/models/images.ts";
import { modelLists } from "../features/requests/models/index.ts";
import { notifications } from "../features/service/notify/index.ts";
import { deniedFiles } from "../features/safety/permissions/denied/index.ts";
import { permissions } from "../features/safety/permissions/index.ts";
import { Sandboxes } from "../features/safety/permissions/sandboxes.ts";
import { planning } from "../features/work/planning/index.ts";
import { guardedFiles } from "../features/safety/guarded-files/index.ts";
import {
  pluginHooks,
  pluginServerFiles,
  pluginSkillFolders,
} from "../features/extensions/plugins/catalog.ts";
import { plugins } from "../features/extensions/plugins/index.ts";
import { project } from "../features/requests/project/index.ts";
import { refusedItems } from "../features/requests/refused-items/index.ts";
import { fallback } from "../features/requests/roles/fallback.ts";
import { light } from "../features/requests/roles/light.ts";
import { vision } from "../features/requests/roles/vision.ts";
import { throwawaySessions, tiedTurns } from "../features/service/scripted-runs/index.ts";
import { search } from "../features/service/search/index.ts";
import { secrets } from "../features/safety/secrets/index.ts";
import { settings } from "../features/service/settings/index.ts";
import { readSkills } from "../features/extensions/skills/catalog.ts";
import { skills } from "../features/extensions/skills/index.ts";
import { folderBrowser } from "../features/service/start/folders.ts";
import { unusedSessions } from "../features/service/start/unused-sessions.ts";
import { storage } from "../features/service/storage/index.ts";
import { subagentsFeature } from "../features/agents/subagents/index.ts";
import { Ledger } from "../features/agents/subagents/ledger.ts";
import { ChildRecords } from "../features/agents/subagents/records.ts";
import { Subagents } from "../features/agents/subagents/subagents.ts";
import { supervisor } from "../features/agents/supervisor/index.ts";
import { terminalsFeature } from "../features/work/terminals/index.ts";
import { Terminals } from "../features/work/terminals/terminals.ts";
import { warmUp } from "../features/service/warm-up/index.ts";
import { browser } from "../features/work/web/browser/index.ts";
import { web } from "../features/work/web/index.ts";
import { workflows } from "../features/agents/workflows/index.ts";
import { worktrees } from "../features/agents/worktrees/index.ts";
import { Leases } from "../scheduler/leases.ts";
import type { Server } from "../server/server.ts";
import { upgrades } from "../server/upgrades.ts";
import type { Feature } from "../session/feature.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Sessions } from "../session/sessions.ts";

interface Services {
  runtime: Runtime;
  sessions: Sessions;
  server: Server;
  host: TaskHost;
  children: HostChildren;
  models: MeteredModels;
  install: Install;
  /** The daemon's own. */
  env: Environment;
}

const byName = <Name extends string>(features: Record<Name, Feature>) => features;

/** Features start in this order and stop in reverse. Hooks that `order.ts` does not list follow it. */
export function createFeatures(services: Services) {
  const { runtime, sessions, server, host, children, models, install, env } = services;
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
  const automations = new Automations(runtime, sessions, mailbox, env);
  const recordedChanges = changes(runtime, sessions, { children, env, sandboxes });
  const denied = deniedFiles(children);
  const { areRecoverable } = recordedChanges;
  const policy = permissions({ home: runtime.home, rootJournalOf, sandboxes, areRecoverable });
  const guard = guardedFiles(runtime, sessions, { children, commands, sandboxes });
  const named = byName({
    upgrades: upgrades(runtime, install, env),
    // Stops last, since the others may need the host until they have.
    taskHost: { stop: (how) => host.stop(how) },
    tiedTurns: tiedTurns(sessions, clients),
    throwawaySessions: throwawaySessions(sessions, store, log),
    unusedSessions: unusedSessions(sessions, store, log),
    folderBrowser: folderBrowser(),
    // Before undo takes stock of what a crash left.
    guardedFilesRecovery: { start: guard.recover },
    changes: recordedChanges,
    hooks: hooks({ runner: new HookRunner(children), sessions, log, pluginHooks }),
    deniedFiles: denied,
    secrets: secrets({ rootJournalOf, children, store }),
    permissions: policy,
    settings: settings(runtime),
    project: project(children),
    instructions: instructions(runtime.home, sessions),
    plugins: plugins({ home: runtime.home, children, readSkills }),
    skills: skills(runtime.home, pluginSkillFolders),
    files: files(children),
    fileViews: fileViews(runtime.home, sessions),
    commands: commandsFeature(commands, launcher, runtime, sessions),
    guardedFiles: guard,
    terminals: terminalsFeature(terminals, runtime.home, (id) => commands.ptyOf(id)),
    worktrees: worktrees({ runtime, sessions, terminals }, children),
    notifications: notifications(sessions, children),
    web: web(install),
    browser: browser(runtime.home, children),
    planning: planning(sessions),
    storage: storage(runtime, sessions, recordedChanges.spaces),
    subagents: subagentsFeature(subagents, (scope) => diffToReview(scope, children)),
    workflows: workflows(runtime, sessions, subagents, install.packageRoot),
    fallback: fallback(models),
    compaction: compaction(runtime, sessions, changedFiles),
    vision: vision(models),
    refusedItems: refusedItems(),
    light: light(models),
    modelLists: modelLists(models, runtime.home),
    storedImages: storedImages(sessions),
    asides: asides(sessions, models),
    memory: memory(runtime),
    messages: messages(sessions, mailbox),
    automations: automationsFeature(runtime, automations),
    search: search(runtime, sessions),
    verifier: verifier({
      commands,
      launcher,
      record: (turn, id, run) =>
        recordedChanges.recordCommand(turn, id, () => guard.aroundCommand(turn, id, run)),
      withhold: denied.withhold,
      authorise: (call) => policy.authorise(call),
    }),
    supervisor: supervisor(models, { diffText, changedFiles }),
    goals: goals(sessions, runtime.tasks),
    mcp: mcp({
      home: runtime.home,
      version: install.build.version,
      children,
      sessions,
      pluginFiles: pluginServerFiles,
    }),
    customTools: customTools(runtime.features, launcher),
    warmUp: warmUp(runtime.features),
    cost: cost(sessions, models, runtime.store),
  });
  return { named, checkedFirst: guard.checkedFirst };
}
