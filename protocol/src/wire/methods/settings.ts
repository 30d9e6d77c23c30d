import Type from "typebox";
import { Nothing, flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { Mode } from "../shapes.ts";
import { folderParams } from "./folder-params.ts";
import { watch } from "./lists.ts";

const key = text('A dotted TOML key, such as `budget.max_turns` or `models."a.b".context_window`');
const TrustLevel = oneOf("trusted", "untrusted", "unknown");

const Values = Type.Record(text(), Type.Unknown());

const Trust = Type.Object({
  level: TrustLevel,
  folder: text("Where a decision is recorded: the workspace, or a worktree's main checkout"),
  decidedBy: optional(text("That folder, or the ancestor whose entry decides")),
  offers: Type.Array(text(), { description: "What trust would load, such as `hooks`" }),
  runs: Type.Array(text(), { description: "The project's hooks and MCP servers, a line each" }),
  confirmed: flag("Whether those are as the user last confirmed them"),
});

export const settingsMethods = {
  "config/read": method(
    "The configuration that a new session in this folder would get. `watch` tells of the user's config, saved keys and trust.",
    { ...folderParams, watch },
    Type.Object({
      values: Type.Record(text(), Type.Unknown(), {
        description: "The merged layers, spelt as in config.toml. Secrets are masked.",
      }),
      layers: Type.Object(
        { user: Values, project: Values, environment: Values },
        { description: "What each adds to `values`. A later one wins, and lists add up" },
      ),
      path: text("The user's config.toml"),
      theme: oneOf("auto", "dark", "light"),
      vimMode: flag(),
      terminalNotifications: flag(),
      mode: optional(Mode),
      provider: text("The provider of the default model"),
      hasKey: flag("That provider has a key, or needs none"),
      trust: TrustLevel,
      ...worded({ warnings: Type.Array(text()) }),
    }),
  ),
  "config/set": method(
    "Sets a key in the user's config.toml, keeping its comments. It refuses a model whose provider is unknown. If the value is sound but the file cannot be changed, the error's `data` is `notSaved`.",
    {
      key,
      value: Type.Unknown({ description: "For a key that takes no text, a text is read as TOML" }),
      cwd: optional(
        text("With it and `env`, DeepSeek is asked about a model that has no provider"),
      ),
      env: folderParams.env,
    },
    Nothing,
  ),
  "config/unset": method(
    "Removes a key from the user's config.toml.",
    { key },
    Type.Object({ removed: flag() }),
  ),
  "auth/list": method(
    "The providers that take a key.",
    folderParams,
    Type.Object({
      providers: Type.Array(
        Type.Object({
          name: text(),
          variable: text(),
          saved: flag("The OS key store or auth.json holds a key"),
          overriddenBy: optional(text("The variable or config key that is used before it")),
        }),
      ),
    }),
  ),
  "auth/save": method(
    "Tries a provider's key and, unless that refuses it, saves it in the OS key store or else in auth.json. Without `key`, it removes the saved one.",
    {
      provider: optional(text("`deepseek` when absent")),
      key: optional(text()),
      env: folderParams.env,
    },
    Type.Object({
      path: text("That of auth.json"),
      variable: text(),
      inKeyStore: flag(),
      warnings: Type.Array(text()),
    }),
  ),
  "trust/get": method("Whether a folder's own files may load.", { cwd: text() }, Trust),
  "trust/set": method(
    "Records a decision; `unknown` forgets it. `trusted` also confirms the present hooks and MCP servers.",
    { cwd: text(), level: TrustLevel },
    Trust,
  ),
  "trust/list": method(
    "Every folder that the user has decided on.",
    {},
    Type.Object({
      folders: Type.Array(Type.Object({ folder: text(), level: oneOf("trusted", "untrusted") })),
    }),
  ),
  "trust/forget": method(
    "Forgets an entry of `trust/list`. Its folder need not exist.",
    { folder: text() },
    Nothing,
  ),
  "doctor/run": method(
    "Checks the set-up, without using the network.",
    folderParams,
    Type.Object({
      checks: Type.Array(
        Type.Object({
          name: text(),
          status: oneOf("ok", "warning", "failed"),
          ...worded({ detail: text(), fix: optional(text()) }),
        }),
      ),
    }),
  ),
};
