// The keys of config.toml. Names keep the file's spelling.
import Type, { type Static } from "typebox";
import { McpServerConfig } from "#protocol/wire/methods/mcp";
import { count, exact, flag, oneOf, optional, text } from "#protocol/wire/schema";
import { Effort, Mode } from "#protocol/wire/shapes";
import type { Phrase } from "../base/phrases.ts";
import { HookConfig } from "./hooks.ts";
import type { KeyStore } from "./key-store.ts";

const texts = Type.Array(text());
const textMap = Type.Record(text(), text());
const positive = Type.Integer({ minimum: 1 });
const price = Type.Number({ minimum: 0 });
const table = <Fields extends Type.TProperties>(fields: Fields) =>
  Type.Partial(Type.Object(fields), { additionalProperties: false });

export const ProviderConfig = exact({
  api: oneOf("chat", "responses", "anthropic", "gemini"),
  base_url: text(),
  api_key_env: optional(text()),
  headers: optional(textMap),
  ends_without_finish: optional(flag()),
});
export type ProviderConfig = Static<typeof ProviderConfig>;

export const PermissionRule = exact({
  tool: text(),
  pattern: optional(text()),
  folder: optional(text()),
  decision: oneOf("allow", "prompt", "deny"),
  escalate: optional(flag()),
});
export type PermissionRule = Static<typeof PermissionRule>;

export const ConfigFile = table({
  model: text(),
  mode: Mode,
  base_url: text(),
  api_key: text(),
  key_store: oneOf("auto", "file"),
  reasoning_effort: Effort,
  theme: oneOf("auto", "dark", "light"),
  vim_mode: flag(),
  memory: flag(),
  auto_memory: flag(),
  terminal_notifications: flag(),
  recap_after_minutes: Type.Number({ minimum: 0 }),
  notify_command: text(),
  pass_env: texts,
  budget: table({
    max_turns: positive,
    max_tool_calls: count(),
    max_cost_usd_micros: positive,
    max_wall_time_ms: positive,
    daily_cost_usd: price,
  }),
  providers: Type.Record(text(), ProviderConfig),
  roles: table({
    light: text(),
    fallback: text(),
    vision: text(),
    supervisor: text(),
    local: text(),
    flash: text(),
    mid: text(),
    frontier: text(),
  }),
  models: Type.Record(
    text(),
    table({
      context_window: positive,
      supports_images: flag(),
      pricing: exact({
        input_cache_miss: price,
        input_cache_hit: price,
        input_cache_write: optional(price),
        output: price,
      }),
    }),
  ),
  model_runtime: table({ context_window: positive, auto_compact_token_limit: positive }),
  pricing: table({ refresh: flag(), url: text() }),
  permissions: table({ rules: Type.Array(PermissionRule) }),
  mcp_servers: Type.Array(McpServerConfig),
  mcp: table({ disabled: texts }),
  supervisor: table({ when: oneOf("smart", "changes", "steps", "final"), wait: flag() }),
  storage: table({ snapshots_mib: positive, mirrors_mib: positive, output_mib: positive }),
  worktrees: table({ setup: text() }),
  subagents: table({ max_depth: count(), max_running: positive, max_queued: count() }),
  hooks: Type.Array(HookConfig),
  plugins: table({ disabled: texts }),
  skills: table({ built_in: flag(), disabled: texts }),
  web: table({ searxng_url: text(), brave_url: text() }),
  app: table({ hosts: texts }),
  browser: table({ path: text(), args: texts }),
  sandbox: table({
    network: Type.Unsafe<boolean | "listed">({ enum: ["listed", true, false] }),
    hosts: texts,
    max_processes: Type.Integer({ minimum: 16 }),
    max_memory_mb: Type.Integer({ minimum: 64 }),
    writable: texts,
    hidden: texts,
  }),
});
export type ConfigFile = Static<typeof ConfigFile>;

/**
 * The environment over a trusted project's file over the user's file. An unset key stays
 * undefined: its default belongs to the code that uses it.
 */
export interface Config extends ConfigFile {
  /** The Orca home. */
  home: string;
  /** Whether the project's files that run or configure something may be loaded. */
  trusted: boolean;
  /** The user marked it untrusted, so not even its instructions, skills and restrictions load. */
  distrusted?: boolean;
  /** Whether its hooks and MCP servers (`.mcp.json` and plugins too) are as the user confirmed them. */
  confirmed: boolean;
  /** While they are not: the tools that the confirmed hooks checked, and that nothing checks now. */
  unguarded?: string[];
  /** What the project's file added. The merged lists hold these very entries, after the user's. */
  project: ConfigFile;
  /** The contents of auth.json: keys by the name of their variable. */
  savedKeys: Record<string, string>;
  /** The other saved keys. Where both have one, auth.json is the newer. */
  keyStore?: KeyStore;
  warnings: Phrase[];
}
