// Worktrees, so that several agents can change one repository side by side.
import { type Environment, OrcaError, type Params, type Worktree, messageOf } from "#protocol";
import { oneAtATime } from "../../base/async.ts";
import type { Children } from "../../base/children.ts";
import { repositoryOf } from "../../base/repository.ts";
import { withoutKeys } from "../../commands/environment.ts";
import type { Feature, Folder, Peer } from "../../session/feature.ts";
import { folderFor } from "../../session/folder.ts";
import { Git } from "../../workspace/git.ts";
import { addWorktree, mainPathOf, requireRepository } from "../../workspace/worktrees.ts";
import { Activity } from "./activity.ts";
import { type AgentServices, prepareAgent } from "./agents.ts";
import { mergeWorktree, removeWorktree, uncommittedIn, unmergedIn } from "./finish.ts";
import { Registry, idOf } from "./registry.ts";
import { setUp } from "./setup.ts";

const MAX_SHOWN_CHANGES = 200;

export function worktrees(services: AgentServices, children: Children): Feature {
  const { runtime, sessions, terminals } = services;
  const { home } = runtime;
  const registry = new Registry(home, runtime.store, sessions);
  const activity = new Activity(registry, sessions, runtime.tasks, terminals);
  const beingSetUp = new Set<string>();

  async function enter(site: { cwd: string; env?: Environment }, peer: Peer) {
    const folder = await folderFor(home, site, peer);
    return { folder, git: new Git(children, withoutKeys(folder), folder.cwd) };
  }

  async function list(params: Params<"worktree/list">, peer: Peer): Promise<Worktree[]> {
    const { git } = await enter(params, peer);
    return params.all || !repositoryOf(git.cwd) ? registry.everywhere(git) : registry.near(git);
  }

  async function add(
    { branch, from, name, issue }: Params<"worktree/create">,
    folder: Folder,
    git: Git,
  ) {
    const repository = mainPathOf(requireRepository(folder.cwd));
    const context = { children, home, workspace: folder.workspace, env: withoutKeys(folder) };
    const { path, isNewBranch } = await addWorktree(context, { branch, from });
    const ref = await git.ask([
      "rev-parse",
      "--verify",
      "--symbolic-full-name",
      "--end-of-options",
      from ?? "HEAD",
    ]);
    const base = /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1];
    const madeBranch = isNewBranch ? branch : undefined;
    registry.records.put([idOf(path)], {
      repository,
      name,
      issue,
      base,
      madeBranch,
      createdAt: Date.now(),
    });
    return registry.find(git, `path:${path}`);
  }

  /** Merges and removals in one repository run one at a time. */
  async function change<Value>(
    params: Params<"worktree/show">,
    peer: Peer,
    work: (git: Git, worktree: Worktree) => Promise<Value>,
  ): Promise<Value> {
    const { git } = await enter(params, peer);
    const worktree = await registry.find(git, params.selector, { staysNear: true });
    if (beingSetUp.has(worktree.id))
      throw new OrcaError(`The worktree ${worktree.name} is being set up.`);
    return oneAtATime(`worktrees of ${worktree.repository}`, () => work(git, worktree));
  }

  return {
    methods: {
      async "worktree/create"(params, peer) {
        const { folder, git } = await enter(params, peer);
        const wantsAgent = (params.agent ?? params.prompt) !== undefined;
        const launch = wantsAgent ? prepareAgent(services, params, folder) : undefined;
        const worktree = await add(params, folder, git);
        beingSetUp.add(worktree.id);
        try {
          const warnings =
            params.setup === false ? [] : await setUp(children, folder, worktree, peer.closed);
          const launched = (await launch?.(worktree)) ?? { ...worktree, warnings };
          return { ...launched, warnings: [...new Set([...warnings, ...launched.warnings])] };
        } catch (error) {
          const rest = launch ? ", and no agent was started" : "";
          throw new OrcaError(`The worktree is at ${worktree.path}${rest}. ${messageOf(error)}`);
        } finally {
          beingSetUp.delete(worktree.id);
        }
      },

      async "worktree/launch"(params, peer) {
        const { folder, git } = await enter(params, peer);
        return prepareAgent(services, params, folder)(await registry.find(git, params.selector));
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

      "worktree/merge": (params, peer) =>
        change(params, peer, (git, worktree) => {
          activity.refuseTurns(worktree);
          return mergeWorktree(git, worktree, params);
        }),

      "worktree/remove": (params, peer) =>
        change(params, peer, async (git, worktree) => {
          const { id, kind, path } = worktree;
          if (kind !== "orca")
            throw new OrcaError(`Orca did not make ${path}, so it does not remove it.`);
          activity.refuseAnyWork(worktree);
          const result = await removeWorktree(
            git,
            worktree,
            registry.records.get([id]),
            params.force,
          );
          registry.records.remove([id]);
          return result;
        }),

      "project/list": () => ({ projects: registry.projects() }),
    },
  };
}
