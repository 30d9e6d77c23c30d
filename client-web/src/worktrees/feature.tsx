import { names } from "#protocol/messages/app/work-names";
import { type Feature, hrefOf } from "../app/index.ts";
import { lazy } from "../ui/index.ts";
import { navigationTo } from "../work/navigation.tsx";

export const worktrees: Feature = {
  screens: { worktrees: lazy(async () => (await import("./screen.tsx")).WorktreesScreen) },
  slots: { navigation: navigationTo("worktrees", "branch", names.worktrees) },
  actions(app) {
    const { cwd } = app.folderParams;
    const create = async () => (await import("./create.tsx")).createWorktrees(cwd);
    return [
      { label: names.worktrees(), icon: "branch", run: () => app.go(hrefOf(["worktrees"])) },
      ...(cwd ? [{ label: names.newWorktree(), icon: "branch" as const, run: create }] : []),
    ];
  },
};
