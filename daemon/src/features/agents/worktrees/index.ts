// Worktrees, so that several agents can change one repository side by side.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, OrcaError, type Params, type Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import type { Children } from "../../../base/children.ts";
import { distinct, phraseOf } from "../../../base/phrases.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { withoutKeys } from "../../../commands/environment.ts";
import { secretsAt } from "../../../commands/secrets-at.ts";
import type { Feature, Peer } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import { ListWatchers } from "../../../session/list-watchers.ts";
import { commonDirOf } from "../../../workspace/checkouts.ts";
import { Git } from "../../../workspace/git.ts";
import { exclusively, onRecovered, recover } from "../../../workspace/operations/recovery.ts";
import { Activity } from "./activity.ts";
import { type AgentServices, prepareAgent } from "./agents.ts";
import { Creator } from "./create.ts";
import { type DiffSite, diffOfWorktree } from "./diff.ts";
import { mergeWorktree } from "./merge.ts";
import { Registry, idOf } from "./registry.ts";
import { holdingsOf, removeWorktree } from "./remove.ts";
import { uncommittedIn, unmergedIn } from "./work.ts";

const MAX_SHOWN_CHANGES = 200;
/** Then the daemon serves its clients, and only requests about worktrees go on waiting. */
const RECOVERY_WAIT_MS = 5000;

export function worktrees(services: AgentServices, children: Children): Feature {
  const { runtime, sessions, terminals } = services;
  const { home, log, store } = runtime;
  const context = { children, home };
  const registry = new Registry(home, store, sessions);
  const activity = new Activity(registry, sessions, runtime.tasks, terminals);
  const creator = new Creator(context, store, registry, activity);
  const watchers = new ListWatchers("worktrees");

  /** A failure stops only the requests that would change the repository. */
  const tryToRecover = (commonDir?: string) =>
    recover(context, commonDir).catch((error: unknown) =>
      log.error({ err: error }, "cannot settle a worktree's operation"),
    );

  async function enter(params: { cwd: string; env?: Environment; all?: boolean }, peer: Peer) {
    const folder = await folderFor(home, params, peer);
    await tryToRecover(params.all ? undefined : repositoryOf(folder.cwd)?.commonDir);
    return { folder, git: new Git(children, withoutKeys(folder), folder.cwd) };
  }

  const diffSiteOf = ({ path }: Worktree, env: Environment): DiffSite => ({
    home,
    secrets: secretsAt(home, path, env),
  });

  async function list(params: Params<"worktree/list">, peer: Peer): Promise<Worktree[]> {
    if (params.watch) watchers.add(peer);
    const { git } = await enter(params, peer);
    return params.all || !repositoryOf(git.cwd) ? registry.everywhere(git) : registry.near(git);
  }

  async function change<Value>(
    params: Params<"worktree/show">,
    peer: Peer,
    work: (git: Git, worktree: Worktree, env: Environment) => Promise<Value>,
  ): Promise<Value> {
    const { folder, git } = await enter(params, peer);
    const worktree = await registry.find(git, params.selector, { staysNear: true });
    const commonDir = commonDirOf(worktree.repository);
    return exclusively(context, commonDir, () =>
      work(git, creator.requireReady(worktree), folder.env),
    ).finally(() => watchers.tell());
  }

  return {
    async start() {
      onRecovered.add((path, notice) => {
        if (!existsSync(path)) registry.records.remove([idOf(path)]);
        if (notice) runtime.notices.push(notice);
      });
      await Promise.race([tryToRecover(), sleep(RECOVERY_WAIT_MS, undefined, { ref: false })]);
    },

    methods: {
      async "worktree/create"(params, peer) {
        const { folder, git } = await enter(params, peer);
        const wantsAgent = (params.agent ?? params.prompt) !== undefined;
        const launch = wantsAgent ? prepareAgent(services, params, folder) : undefined;
        const made = await creator
          .create(params, folder, git, peer.closed)
          .finally(() => watchers.tell());
        if (!launch) return made;
        const launched = await launch(made).catch((error: unknown) => {
          throw new OrcaError(
            worktreeMessages.noAgentStarted({ path: made.path, cause: phraseOf(error) }),
          );
        });
        return { ...launched, warnings: distinct([...made.warnings, ...launched.warnings]) };
      },

      async "worktree/launch"(params, peer) {
        const { folder, git } = await enter(params, peer);
        const launch = prepareAgent(services, params, folder);
        return launch(creator.requireReady(await registry.find(git, params.selector)));
      },

      "worktree/list": async (params, peer) => ({ worktrees: await list(params, peer) }),

      "worktree/ps": async (params, peer) => ({
        worktrees: (await list(params, peer))
          .map(activity.survey())
          .filter((each) => each.sessions.length + each.terminals.length > 0),
      }),

      async "worktree/show"(params, peer) {
        const { git } = await enter(params, peer);
        const worktree = await registry.find(git, params.selector);
        const [changes, unmerged] = await Promise.all([
          uncommittedIn(git, worktree),
          worktree.kind === "main" ? 0 : unmergedIn(git, worktree),
        ]);
        return {
          ...activity.survey()(worktree),
          unmerged,
          uncommitted: changes.slice(0, MAX_SHOWN_CHANGES),
        };
      },

      async "worktree/diff"(params, peer) {
        const { folder, git } = await enter(params, peer);
        const worktree = await registry.find(git, params.selector);
        return diffOfWorktree(diffSiteOf(worktree, folder.env), git, worktree);
      },

      async "worktree/holdings"(params, peer) {
        const { git } = await enter(params, peer);
        return holdingsOf(git, await registry.find(git, params.selector));
      },

      "worktree/merge": (params, peer) =>
        change(params, peer, (git, worktree, env) => {
          activity.refuseTurns(worktree);
          return mergeWorktree(diffSiteOf(worktree, env), git, worktree, params);
        }),

      "worktree/remove": (params, peer) =>
        change(params, peer, async (git, worktree) => {
          const { id, kind, path } = worktree;
          if (kind !== "orca") throw new OrcaError(worktreeMessages.notOrcas({ path }));
          activity.refuseAnyWork(worktree);
          const record = registry.records.get([id]);
          const result = await removeWorktree(home, git, worktree, record, params.force);
          registry.records.remove([id]);
          return result;
        }),

      "project/list": () => ({ projects: registry.projects() }),
    },
  };
}
