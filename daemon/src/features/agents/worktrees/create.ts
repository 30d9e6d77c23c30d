// Makes a worktree for a user: with its record and its set-up, or not at all.
import { type LaunchedWorktree, OrcaError, type Params, type Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { type Phrase, phraseOf } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import type { Folder } from "../../../session/feature.ts";
import type { Store } from "../../../store/store.ts";
import { requireRepository } from "../../../workspace/checkouts.ts";
import type { Git } from "../../../workspace/git.ts";
import type { OperationContext } from "../../../workspace/operations/recovery.ts";
import { addWorktree, mainPathOf } from "../../../workspace/worktrees.ts";
import type { Activity } from "./activity.ts";
import { type Registry, idOf } from "./registry.ts";
import { setUp } from "./setup.ts";

async function branchNamedBy(git: Git, revision: string): Promise<string | undefined> {
  const options = ["--verify", "--symbolic-full-name", "--end-of-options"];
  const ref = await git.ask(["rev-parse", ...options, revision]);
  return /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1];
}

export class Creator {
  private readonly beingSetUp = new Set<string>();

  constructor(
    private readonly context: OperationContext,
    private readonly store: Store,
    private readonly registry: Registry,
    private readonly activity: Activity,
  ) {}

  /** One that is being set up may yet be taken back. */
  requireReady(worktree: Worktree): Worktree {
    if (this.beingSetUp.has(worktree.id))
      throw new OrcaError(worktreeMessages.beingSetUp({ name: worktree.name }));
    return worktree;
  }

  async create(
    { branch, from, name, issue, setup }: Params<"worktree/create">,
    folder: Folder,
    git: Git,
    signal: AbortSignal,
  ): Promise<Worded<LaunchedWorktree>> {
    const { context, store, registry, activity, beingSetUp } = this;
    const repository = mainPathOf(requireRepository(folder.cwd));
    const createdAt = Date.now();
    let id = "";
    let warnings: Phrase[] = [];
    let failure: Phrase | undefined;

    const prepare = async (path: string, isNewBranch: boolean) => {
      id = idOf(path);
      beingSetUp.add(id);
      const base = await branchNamedBy(git, from ?? "HEAD");
      const madeBranch = isNewBranch ? branch : undefined;
      registry.records.put([id], { repository, name, issue, base, madeBranch, createdAt });
      await store.committedOrFailed();
      if (setup === false) return;
      try {
        warnings = await setUp(context.children, folder, { path, repository }, signal);
      } catch (error) {
        failure = phraseOf(error);
        if (!activity.wasEnteredSince(path, createdAt))
          throw new OrcaError(worktreeMessages.notMade({ failure }));
      }
    };
    const checkout = { ...context, workspace: folder.workspace, env: git.env };
    const { path } = await addWorktree(checkout, { branch, from, prepare })
      .catch((error: unknown) => {
        if (id) registry.records.remove([id]);
        throw error;
      })
      .finally(() => beingSetUp.delete(id));
    if (failure) throw new OrcaError(worktreeMessages.staysAfterFailure({ path, failure }));
    return { ...(await registry.find(git, `path:${path}`)), warnings };
  }
}
