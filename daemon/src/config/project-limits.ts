// What a project's config file may set, and how far. Anything that is not listed here is the user's alone.
import { configMessages } from "#protocol/messages/daemon/config";
import { addTo } from "../base/maps.ts";
import { type Phrase, joined } from "../base/phrases.ts";
import { otherDefaults } from "./defaults.ts";
import { keyVariables } from "./providers.ts";
import type { Config } from "./schema.ts";
import { type Table, isTable } from "./toml.ts";

interface Setting {
  /** The key's parts, as in `["subagents", "max_depth"]`. */
  path: string[];
  /** The user's value for the same key. */
  own: unknown;
  user: Config;
}

/** Says why the value is ignored, if it is. One of the wrong type is left for the schema to report. */
type Test = (value: unknown, setting: Setting) => Reason | undefined;

/** A test judges a value, or each entry of a list. In a table, `*` stands for any key. */
type Limit = Test | { [key: string]: Limit };

const USERS_ALONE = "usersAlone";
const LOOSENS = "loosens";
type Reason = typeof USERS_ALONE | typeof LOOSENS;

const anything: Test = () => undefined;

/** A switch that the user turned off stays off. */
const notBackOn: Test = (value, { own }) => (value === true && own === false ? LOOSENS : undefined);

const noHigher: Test = (value, { own }) =>
  typeof value === "number" && typeof own === "number" && !(value <= own) ? LOOSENS : undefined;

const networksByReach: unknown[] = [false, "listed", true];

const noWiderNetwork: Test = (value, { own = otherDefaults["sandbox.network"] }) =>
  networksByReach.indexOf(value) > networksByReach.indexOf(own) ? LOOSENS : undefined;

const providerOf = (model = "") => /^([^/]+)\//.exec(model)?.[1] ?? "deepseek";

/** A project may pick a model, but not who receives the code. */
const modelOfUsersProvider: Test = (model, { user }) =>
  typeof model !== "string" || providerOf(model) === providerOf(user.model)
    ? undefined
    : USERS_ALONE;

/** It may add a supervisor, but neither replace the user's nor undo their "off". */
const onlyFirstSupervisor: Test = (model, setting) =>
  setting.own === undefined || setting.own === model
    ? modelOfUsersProvider(model, setting)
    : LOOSENS;

/** Errs towards yes. A DeepSeek model has several names, with and without its provider's. */
function mayNameOneModel(one: string, other: string): boolean {
  const [first = "", second = ""] = [one, other].map((pattern) =>
    /^deepseek[-/]|^auto$/.test(pattern) ? "deepseek" : pattern.split("*")[0],
  );
  return first.startsWith(second) || second.startsWith(first);
}

/** A closer pattern beats a wider one, so the value is held to each of the user's that it could beat. */
const forEveryMatch =
  (test: Test): Test =>
  (value, setting) => {
    const [, pattern = "", key = ""] = setting.path;
    const { models = {}, model_runtime = {} } = setting.user;
    const matching = Object.keys(models).filter((own) => mayNameOneModel(own, pattern));
    const tables: (Table | undefined)[] = [model_runtime, ...matching.map((own) => models[own])];
    return tables.map((table) => test(value, { ...setting, own: table?.[key] })).find(Boolean);
  };

const namesNoKey: Test = (server, { user }) =>
  keyVariables(user).some((name) => JSON.stringify(server).includes(name))
    ? USERS_ALONE
    : undefined;

const allowsNothing: Test = (rule) =>
  isTable(rule) && rule.decision === "allow" ? USERS_ALONE : undefined;

const projectLimits: Record<string, Limit> = {
  model: modelOfUsersProvider,
  roles: { supervisor: onlyFirstSupervisor, "*": modelOfUsersProvider },
  reasoning_effort: anything,
  theme: anything,
  vim_mode: notBackOn,
  memory: notBackOn,
  auto_memory: notBackOn,
  terminal_notifications: notBackOn,
  budget: { "*": noHigher },
  models: {
    "*": { context_window: forEveryMatch(noHigher), supports_images: forEveryMatch(notBackOn) },
  },
  model_runtime: { context_window: noHigher, auto_compact_token_limit: noHigher },
  subagents: { max_depth: noHigher, max_running: noHigher, max_queued: noHigher },
  permissions: { rules: allowsNothing },
  sandbox: { network: noWiderNetwork, hidden: anything },
  skills: { built_in: notBackOn, disabled: anything },
  hooks: anything,
  worktrees: { setup: anything },
  mcp_servers: namesNoKey,
};

/** Deletes what a project may not set. Returns a sentence for each reason, which names the keys. */
export function dropForbiddenKeys(file: Table, user: Config): Phrase[] {
  const dropped = new Map<Reason, Phrase[]>();
  const visit = (table: Table, limits: Record<string, Limit>, owns: unknown, parents: string[]) => {
    for (const [key, value] of Object.entries(table)) {
      const limit = Object.hasOwn(limits, key) ? limits[key] : limits["*"];
      const [path, own] = [[...parents, key], isTable(owns) ? owns[key] : undefined];
      const isKept = (part: unknown, test?: Test, entry?: number) => {
        const reason = test ? test(part, { path, own, user }) : USERS_ALONE;
        const name = entry
          ? configMessages.entryOf({ entry, key: path.join(".") })
          : path.join(".");
        if (reason) addTo(dropped, reason, name);
        return !reason;
      };
      if (typeof limit === "object") {
        if (isTable(value)) visit(value, limit, own, path);
      } else if (limit && Array.isArray(value)) {
        table[key] = value.filter((entry, index) => isKept(entry, limit, index + 1));
      } else if (!isKept(value, limit)) delete table[key];
    }
  };
  visit(file, projectLimits, user, []);
  return [...dropped].map(([reason, names]) => {
    const keys = joined(names, "items");
    return reason === LOOSENS
      ? configMessages.ignoredAsLooser({ keys })
      : configMessages.ignoredAsUsers({ keys });
  });
}
