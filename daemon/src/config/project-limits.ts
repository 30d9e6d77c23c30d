// What a project's config file may set. Anything that is not listed here is the user's alone.
import { keyVariables } from "./providers.ts";
import type { Config } from "./schema.ts";
import { type Table, isTable } from "./toml.ts";

type Test = (value: unknown, user: Config) => boolean;

/** A test judges a value, or each entry of a list. In a table, `*` stands for any key. */
type Limit = Test | { [key: string]: Limit };

const anything: Test = () => true;

const providerOf = (model = "") => /^([^/]+)\//.exec(model)?.[1] ?? "deepseek";

/** A project may pick a model, but not who receives the code. */
const modelOfUsersProvider: Test = (model, user) =>
  typeof model !== "string" || providerOf(model) === providerOf(user.model);

const namesNoKey: Test = (server, user) =>
  !keyVariables(user).some((name) => JSON.stringify(server).includes(name));

const projectLimits: Record<string, Limit> = {
  model: modelOfUsersProvider,
  roles: { "*": modelOfUsersProvider },
  reasoning_effort: anything,
  theme: anything,
  vim_mode: anything,
  memory: (isOn) => isOn === false,
  auto_memory: anything,
  terminal_notifications: anything,
  models: { "*": { context_window: anything, supports_images: anything } },
  model_runtime: { context_window: anything, auto_compact_token_limit: anything },
  subagents: { max_depth: anything, max_running: anything, max_queued: anything },
  permissions: { rules: (rule) => !isTable(rule) || rule.decision !== "allow" },
  skills: { built_in: anything, disabled: anything },
  hooks: anything,
  worktrees: { setup: anything },
  mcp_servers: namesNoKey,
};

/** Deletes what a project may not set, and returns the names of those keys. */
export function dropForbiddenKeys(file: Table, user: Config): string[] {
  const dropped: string[] = [];
  const visit = (table: Table, limits: Record<string, Limit>, prefix: string) => {
    for (const [key, value] of Object.entries(table)) {
      const limit = Object.hasOwn(limits, key) ? limits[key] : limits["*"];
      if (typeof limit === "object") {
        if (isTable(value)) visit(value, limit, `${prefix}${key}.`);
      } else if (limit && Array.isArray(value)) {
        table[key] = value.filter((entry, index) => {
          const isAllowed = limit(entry, user);
          if (!isAllowed) dropped.push(`entry ${index + 1} of ${prefix}${key}`);
          return isAllowed;
        });
      } else if (!limit?.(value, user)) {
        dropped.push(prefix + key);
        delete table[key];
      }
    }
  };
  visit(file, projectLimits, "");
  return dropped;
}
