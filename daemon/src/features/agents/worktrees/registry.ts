// Which worktrees there are. Git knows them; the store adds only what git does not keep.
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { ErrorCode, OrcaError, type Result, type SessionSummary, type Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { repositoryOf } from "../../../base/repository.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Store } from "../../../store/store.ts";
import { checkoutsOf } from "../../../workspace/checkouts.ts";
import type { Git } from "../../../workspace/git.ts";
import { mainPathOf, shortDigest, worktreesFolderOf } from "../../../workspace/worktrees.ts";

const RECENT_SESSIONS = 1000;

export interface WorktreeRecord extends Pick<Worktree, "repository" | "base" | "issue"> {
  name?: string;
  createdAt: number;
  /** The branch that Orca made for it, and so may delete with it. */
  madeBranch?: string;
}

export const idOf = (path: string): string => `wt_${shortDigest(path)}`;

export class Registry {
  /** By id. */
  readonly records;

  constructor(
    private readonly home: string,
    store: Store,
    private readonly sessions: Sessions,
  ) {
    this.records = store.table<WorktreeRecord>("worktrees");
  }

  recentSessions(): SessionSummary[] {
    return this.sessions.journals.list({ limit: RECENT_SESSIONS }).sessions;
  }

  /** The most recently used first. Nothing is recorded for this, so opening a session costs no more. */
  projects(): Result<"project/list">["projects"] {
    const uses = [
      ...this.recentSessions().map(({ workspace, updatedAt }) => [workspace, updatedAt] as const),
      ...[...this.records.range()].map(({ value }) => [value.repository, value.createdAt] as const),
    ].sort(([, a], [, b]) => b - a);
    const projects = new Map<string, ReturnType<Registry["projects"]>[number]>();
    const seen = new Set<string>();
    for (const [folder, lastUsedAt] of uses) {
      if (seen.has(folder) || !existsSync(folder)) continue;
      seen.add(folder);
      const repository = repositoryOf(folder);
      const path = repository ? mainPathOf(repository) : folder;
      if (!projects.has(path))
        projects.set(path, {
          name: basename(path),
          path,
          isRepository: repository !== undefined,
          lastUsedAt,
        });
    }
    return [...projects.values()];
  }

  /** Those of the repository that `git` is in; none if it is in none. */
  async near(git: Git): Promise<Worktree[]> {
    const found = repositoryOf(git.cwd);
    if (!found) return [];
    const repository = mainPathOf(found);
    const own = worktreesFolderOf(this.home);
    return (await checkoutsOf(git)).map(({ path, branch }) => {
      const id = idOf(path);
      const { name = basename(path), base, issue } = this.records.get([id]) ?? {};
      const kind = path === repository ? "main" : isWithin(path, own) ? "orca" : "other";
      return { id, name, path, branch, repository, kind, missing: !existsSync(path), base, issue };
    });
  }

  /** A repository that git cannot read does not hide the others. */
  async everywhere(git: Git): Promise<Worktree[]> {
    const lists = this.projects().map(({ path }) => this.near(git.at(path)).catch(() => []));
    const all = [await this.near(git), ...(await Promise.all(lists))].flat();
    return [...new Map(all.map((worktree) => [worktree.id, worktree])).values()];
  }

  /** `staysNear`: inside a repository, only an id or a path may name a worktree of another. */
  async find(git: Git, selector: string, { staysNear = false } = {}): Promise<Worktree> {
    // Prompts written for orca-cli-mcp have `id:REPO::PATH`.
    const [, form = "branch", value = selector] =
      /^(id|path|name|branch|issue):([^]*)$/.exec(selector.replace(/^id:.*?::/, "path:")) ?? [];
    const path = form === "path" && value ? realPathOf(resolve(git.cwd, value)) : undefined;
    const root = path && existsSync(path) ? repositoryOf(path)?.root : path;
    const matches = (worktree: Worktree) =>
      form === "path"
        ? worktree.path === root
        : form === "issue"
          ? worktree.issue?.toString() === value.replace(/^#/, "")
          : worktree[form as "id" | "name" | "branch"] === value;

    const near = await this.near(root && existsSync(root) ? git.at(root) : git);
    const looksFurther = !staysNear || near.length === 0 || form === "id" || form === "path";
    const candidates = near.some(matches) || !looksFurther ? near : await this.everywhere(git);
    const [found, ...others] = candidates.filter(matches);
    if (found && others.length === 0) return found;
    const quoted = JSON.stringify(selector);
    if (!found)
      throw new OrcaError(
        worktreeMessages.noMatch({ selector: quoted, forms: worktreeMessages.selectorForms() }),
        ErrorCode.notFound,
      );
    const choices = [found, ...others].map(({ id, path }) => `id:${id} (${path})`).join(", ");
    throw new OrcaError(worktreeMessages.ambiguous({ selector: quoted, choices }));
  }
}
