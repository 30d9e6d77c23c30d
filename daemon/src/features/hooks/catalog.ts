// Which hooks a session has, and whose they are.
import type { Environment } from "#protocol";
import { type HookConfig, type HookEvent, eventOf } from "../../config/hooks.ts";
import { coversTool } from "../../policy/rules.ts";
import type { Folder } from "../../session/feature.ts";

export interface Hook extends HookConfig {
  /** Whose it is, for messages. */
  owner: string;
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

/** `tool` is written as in a permission rule. Several are separated by `|` or commas. */
export function hooksFor(all: Hook[], event: HookEvent, toolName?: string): Hook[] {
  const covers = ({ tool }: Hook) =>
    !tool?.trim() ||
    toolName === undefined ||
    tool.split(/[|,\s]+/).some((each) => coversTool({ tool: each, decision: "deny" }, toolName));
  return all.filter((hook) => eventOf(hook) === event && covers(hook));
}
