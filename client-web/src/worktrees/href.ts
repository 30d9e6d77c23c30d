import { hrefOf } from "../app/index.ts";

/** The list of a repository's worktrees, one of them, or several beside each other. */
export const worktreesHref = (cwd: string, ...ids: string[]) =>
  hrefOf(["worktrees", ...ids], { cwd });
