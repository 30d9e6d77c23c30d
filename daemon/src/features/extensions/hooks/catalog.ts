// Which hooks a session has, and whose they are.
import type { Environment } from "#protocol";
import type { Phrase } from "../../../base/phrases.ts";
import { isWithin } from "../../../base/real-path.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { type HookConfig, type HookEvent, eventOf } from "../../../config/hooks.ts";
import { loadConfig } from "../../../config/load.ts";
import { namesTool, rolesOf } from "../../../policy/rules.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import type { Folder } from "../../../session/feature.ts";
import { mainPathOf, worktreesFolderOf } from "../../../workspace/worktrees.ts";

export interface Hook extends HookConfig {
  /** Whose it is, for messages. */
  owner: Phrase;
  /** Added to its environment. */
  env?: Environment;
  /** For a project's hook: the workspace where it was confirmed, and where it runs. */
  project?: string;
}

export function configuredHooks({ config, workspace }: Folder): Hook[] {
  return (config.hooks ?? []).map((hook) =>
    config.project.hooks?.includes(hook)
      ? { ...hook, owner: ".orca/config.toml", project: workspace }
      : { ...hook, owner: "config.toml" },
  );
}

/** For a worktree that Orca made, the main checkout of its repository. */
export function mainFolderOf({ workspace, env, config: { home } }: Folder): Folder | undefined {
  const repository = isWithin(workspace, worktreesFolderOf(home)) && repositoryOf(workspace);
  if (!repository) return undefined;
  const cwd = mainPathOf(repository);
  return { cwd, workspace: cwd, env, config: loadConfig({ home, cwd, env }) };
}

/** `tools` is written as in a permission rule. Several are separated by `|` or commas. */
export const names = (tools: string | undefined, toolName: string): boolean =>
  !tools?.trim() ||
  tools.split(/[|,\s]+/).some((tool) => namesTool({ tool, decision: "deny" }, toolName));

export const covers = (tools: string | undefined, { tool, intent }: ToolCall): boolean =>
  [...rolesOf(tool.name), intent.actsAs ?? tool.name].some((role) => names(tools, role));

export const hooksFor = (all: Hook[], event: HookEvent, call?: ToolCall): Hook[] =>
  all.filter((hook) => eventOf(hook) === event && (call === undefined || covers(hook.tool, call)));
