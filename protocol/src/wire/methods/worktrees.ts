import Type, { type Static } from "typebox";
import { count, flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { Effort, Mode, SessionSummary } from "../shapes.ts";
import { folderParams } from "./folder-params.ts";
import { FileDiff } from "./changes.ts";
import { watch } from "./lists.ts";
import { TerminalInfo } from "./terminals.ts";

const GitFileDiff = Type.Omit(FileDiff, ["revision"]);
export type GitFileDiff = Static<typeof GitFileDiff>;

const Worktree = Type.Object({
  id: text(),
  name: text(),
  path: text(),
  branch: optional(text("Absent when its HEAD is detached")),
  repository: text("The path of the main checkout"),
  kind: oneOf("main", "orca", "other"),
  missing: flag("Its folder has been deleted"),
  base: optional(text("The branch that it merges into")),
  issue: optional(count()),
});
export type Worktree = Static<typeof Worktree>;

const BusyWorktree = Type.Object({
  ...Worktree.properties,
  sessions: Type.Array(SessionSummary, { description: "Those at work, then the latest idle ones" }),
  terminals: Type.Array(TerminalInfo),
});
export type BusyWorktree = Static<typeof BusyWorktree>;

const all = optional(flag("Of every known repository, as when `cwd` is in none"));
const selected = {
  ...folderParams,
  selector: text("A branch name, or `id:`, `path:`, `name:`, `branch:` or `issue:` and a value"),
};
const agent = {
  agent: optional(oneOf("orca", "claude", "codex")),
  prompt: optional(text()),
  model: optional(text()),
  mode: optional(Mode),
  effort: optional(Effort),
};
const Launched = Type.Object({
  ...Worktree.properties,
  sessionId: optional(text("For the agent `orca`")),
  terminalId: optional(text("For another agent")),
  ...worded({ warnings: Type.Array(text()) }),
});
export type LaunchedWorktree = Static<typeof Launched>;

/** The `data` of the error with which a merge that conflicts is refused. */
export interface MergeConflict {
  into: string;
  conflicts: string[];
  /** What those files would become, markers and all. Empty before git 2.38. */
  files: GitFileDiff[];
}

export const worktreeMethods = {
  "worktree/create": method(
    "Checks out a branch in the Orca home, sets it up and, given `agent` or `prompt`, starts an agent. If the checkout or the set-up fails, nothing is left.",
    {
      ...folderParams,
      branch: text("Made unless it exists"),
      from: optional(text("Where a new branch starts; by default the HEAD of `cwd`")),
      name: optional(Type.String({ minLength: 1, maxLength: 200 })),
      issue: optional(count()),
      setup: optional(flag("Whether the configured set-up command runs (true)")),
      ...agent,
    },
    Launched,
  ),
  "worktree/launch": method("Starts an agent in a worktree.", { ...selected, ...agent }, Launched),
  "worktree/list": method(
    "A repository's checkouts, the main one first.",
    { ...folderParams, all, watch },
    Type.Object({ worktrees: Type.Array(Worktree) }),
  ),
  "worktree/ps": method(
    "The worktrees that have sessions or terminals, with them.",
    { ...folderParams, all },
    Type.Object({ worktrees: Type.Array(BusyWorktree) }),
  ),
  "worktree/show": method(
    "A worktree, who works in it, and what it holds.",
    selected,
    Type.Object({
      ...BusyWorktree.properties,
      uncommitted: Type.Array(text(), {
        description: "The first 200 lines of `git status --porcelain`",
      }),
      unmerged: count("How many of its commits no other branch has"),
    }),
  ),
  "worktree/diff": method(
    "What a worktree has changed since it left its base, committed or not. Secrets are masked. " +
      "A binary or large file, or one that is meant for secrets, has no hunks.",
    selected,
    Type.Object({
      base: optional(text()),
      files: Type.Array(GitFileDiff),
      unlisted: count("How many more files there are, past the first 1000"),
    }),
  ),
  "worktree/holdings": method(
    "What `worktree/remove` would refuse without `force`, a phrase each.",
    selected,
    Type.Object(
      worded({
        kept: Type.Array(text(), { description: "`force` keeps these on its branch" }),
        lost: Type.Array(text(), { description: "`force` deletes these" }),
      }),
    ),
  ),
  "worktree/merge": method(
    "Merges a worktree's branch. On a conflict, both sides are left as they were, and the error's " +
      "`data` has `into`, the paths as `conflicts`, and their diffs with git's markers as `files`.",
    {
      ...selected,
      into: optional(text("A branch that is checked out; by default its base")),
      commit: optional(
        Type.String({ minLength: 1, description: "Commits its changes first, with this message" }),
      ),
    },
    Type.Object({ into: text(), commits: count() }),
  ),
  "worktree/remove": method(
    "Deletes a worktree that Orca made. It refuses running, uncommitted and unmerged work, in submodules too, and ignored files of its own.",
    {
      ...selected,
      force: optional(
        flag(
          "Commits its changes and keeps its branch. Ignored files and work in submodules are lost",
        ),
      ),
    },
    Type.Object({ path: text(), keptBranch: optional(text()) }),
  ),
  "project/list": method(
    "The folders that worktrees and recent sessions have used. A worktree counts as its repository.",
    {},
    Type.Object({
      projects: Type.Array(
        Type.Object({ name: text(), path: text(), isRepository: flag(), lastUsedAt: count() }),
      ),
    }),
  ),
};
