import { join } from "node:path";
import type { Environment } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import type { Phrase } from "../base/phrases.ts";
import { readSavedKeys } from "./auth.ts";
import { checkValues, dropUnknownKeys } from "./check.ts";
import { keyStoreOf } from "./key-store.ts";
import { projectFolderOf, projectOffers } from "./project-files.ts";
import { dropForbiddenKeys } from "./project-limits.ts";
import { restrictionsIn } from "./project-rules.ts";
import type { Config, ConfigFile } from "./schema.ts";
import { type Table, isTable, readToml } from "./toml.ts";
import { type Trust, isConfirmed, trustOf } from "./trust.ts";
import { unsandboxedOf } from "./unsandboxed.ts";

export const userConfigPathOf = (home: string) => join(home, "config.toml");

/** The first of a key's variables that is set wins. API keys are looked up by their provider. */
const variablesOf = {
  base_url: ["ORCA_BASE_URL", "DEEPSEEK_BASE_URL"],
  model: ["ORCA_MODEL", "DEEPSEEK_MODEL"],
  reasoning_effort: ["ORCA_REASONING_EFFORT", "DEEPSEEK_REASONING_EFFORT"],
  mode: ["ORCA_MODE"],
  key_store: ["ORCA_KEY_STORE"],
};

export function environmentLayer(env: Environment): ConfigFile {
  const layer: ConfigFile = {};
  for (const [key, variables] of Object.entries(variablesOf)) {
    const variable = variables.find((name) => env[name]?.trim());
    if (variable) Object.assign(layer, checkValues(variable, { [key]: env[variable]?.trim() }));
  }
  return layer;
}

/** Tables merge, lists add, and any other value replaces. */
function merge(lower: unknown, upper: unknown): unknown {
  if (Array.isArray(lower) && Array.isArray(upper)) return [...lower, ...upper];
  if (!isTable(lower) || !isTable(upper)) return upper;
  const merged = Object.entries(upper).map(([key, value]) => [key, merge(lower[key], value)]);
  return { ...lower, ...Object.fromEntries(merged) };
}

function readLayer(path: string, warnings: Phrase[]): Table {
  const file = readToml(path);
  warnings.push(
    ...dropUnknownKeys(file).map((warning) =>
      configMessages.inSource({ source: path, fault: warning }),
    ),
  );
  return file;
}

export const readUserLayer = (home: string): Table => readLayer(userConfigPathOf(home), []);

export const unconfirmedWarning = (workspace: string) => configMessages.unconfirmed({ workspace });

function withProject(user: Config, trust: Trust): Config {
  const warnings = [...user.warnings];
  const confirmed = isConfirmed(trust, unsandboxedOf(user.home, trust.workspace).digest);
  if (!confirmed) warnings.push(unconfirmedWarning(trust.workspace));
  const trustState = { confirmed, unguarded: confirmed ? [] : trust.guarded, warnings };
  const folder = projectFolderOf(user.home, trust.workspace);
  if (!folder) return { ...user, ...trustState };

  const path = join(folder, "config.toml");
  const file = readLayer(path, warnings);
  warnings.push(
    ...dropForbiddenKeys(file, user).map((warning) =>
      configMessages.inSource({ source: path, fault: warning }),
    ),
  );
  if (!confirmed) {
    delete file.hooks;
    delete file.mcp_servers;
    delete file.worktrees;
  }
  const project = checkValues(path, file);
  return { ...(merge(user, project) as Config), project, ...trustState };
}

function withRestrictions(user: Config, workspace: string): Config {
  const folder = projectFolderOf(user.home, workspace);
  if (!folder) return user;
  const { rules, warnings } = restrictionsIn(folder);
  const project = rules.length > 0 ? { permissions: { rules } } : {};
  return { ...(merge(user, { ...project, warnings }) as Config), project };
}

function withoutTrust(user: Config, trust: Trust, cwd: string): Config {
  const config = user.distrusted ? user : withRestrictions(user, trust.workspace);
  const skipped = projectOffers(user.home, trust, cwd);
  if (skipped.length === 0) return config;
  const values = { workspace: trust.workspace, skipped: skipped.join(", ") };
  const warning = user.distrusted
    ? configMessages.markedUntrusted(values)
    : configMessages.notTrusted(values);
  return { ...config, warnings: [...config.warnings, warning] };
}

/** Reads every layer afresh. The files are small, so nothing is cached and nothing goes stale. */
export function loadConfig({
  home,
  cwd,
  env,
}: {
  home: string;
  cwd: string;
  env: Environment;
}): Config {
  const path = userConfigPathOf(home);
  const warnings: Phrase[] = [];
  const trust = trustOf(home, cwd);
  const user: Config = {
    ...checkValues(path, readLayer(path, warnings)),
    home,
    trusted: trust.level === "trusted",
    distrusted: trust.level === "untrusted",
    confirmed: false,
    project: {},
    savedKeys: readSavedKeys(home),
    keyStore: keyStoreOf(home),
    warnings,
  };
  const fromEnvironment = environmentLayer(env);
  // The project's limits are judged by the provider that is really in use.
  const own = { ...user, ...fromEnvironment };
  const files = own.trusted ? withProject(own, trust) : withoutTrust(own, trust, cwd);
  return { ...files, ...fromEnvironment };
}
