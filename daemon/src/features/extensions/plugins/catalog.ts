// The plugins of a folder, and what they add to the other features.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { OrcaError } from "#protocol";
import { extensionMessages } from "#protocol/messages/daemon/extensions";
import { pluginMessages } from "#protocol/messages/daemon/plugins";
import { namesIn } from "../../../base/files.ts";
import { type Phrase, phraseOf } from "../../../base/phrases.ts";
import { type Source, foldersOf } from "../../../config/folders.ts";
import type { Config } from "../../../config/schema.ts";
import type { Folder } from "../../../session/feature.ts";
import { digestOf } from "../../../workspace/file.ts";
import type { Hook } from "../hooks/catalog.ts";
import { type Contents, readPlugin } from "./manifest.ts";

export interface Plugin extends Contents {
  origin: Source["origin"];
  enabled: boolean;
  /** What `${PLUGIN_DATA}` stands for. */
  data: string;
}

interface Catalog {
  plugins: Plugin[];
  problems: Phrase[];
}

export const pluginsFolderOf = (home: string) => join(home, "plugins");
export const dataFolderOf = (home: string, name: string) => join(home, "plugin-data", name);

function findPlugins(folder: Folder): Catalog {
  const { config, workspace } = folder;
  const catalog: Catalog = { plugins: [], problems: [] };
  for (const { path, origin } of foldersOf("plugins", folder)) {
    for (const entry of namesIn(path).filter((name) => !name.startsWith("."))) {
      const root = join(path, entry);
      const isOff = (name: string) => config.plugins?.disabled?.includes(name) ?? false;
      try {
        const contents = readPlugin(root);
        const { name } = contents;
        // So a project cannot switch off the user's hooks, or reach the data of their plugin.
        const twin = catalog.plugins.find((plugin) => plugin.name === name);
        if (twin) throw new OrcaError(extensionMessages.sameName({ path: twin.root }));
        const key = origin === "user" ? name : `${name}@${digestOf(workspace).slice(0, 12)}`;
        catalog.plugins.push({
          ...contents,
          origin,
          enabled: !isOff(name),
          data: dataFolderOf(config.home, key),
        });
      } catch (error) {
        if (!isOff(entry))
          catalog.problems.push(pluginMessages.skipped({ root, cause: phraseOf(error) }));
      }
    }
  }
  return catalog;
}

/** A config is read once for each turn, and the plugins with it. */
const known = new WeakMap<Config, Catalog>();

export function catalogOf(folder: Folder): Catalog {
  const catalog = known.get(folder.config) ?? findPlugins(folder);
  known.set(folder.config, catalog);
  return catalog;
}

const enabledIn = (folder: Folder) => catalogOf(folder).plugins.filter(({ enabled }) => enabled);

/** Those whose programs may run. A project's must have been confirmed as they stand. */
const runnableIn = (folder: Folder) =>
  enabledIn(folder).filter(({ origin }) => origin === "user" || folder.config.confirmed);

function variablesOf({ root, data }: Plugin) {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  return { PLUGIN_ROOT: root, PLUGIN_DATA: data };
}

const variable = /\$\{(PLUGIN_ROOT|PLUGIN_DATA)\}/g;

const expand = (text: string, values: Record<string, string>) =>
  text.replaceAll(variable, (_, name: string) => values[name] ?? "");

/** The shell expands them from the environment, quoted, so a path with spaces or `$` stays one word. */
function expandInScript(script: string, values: Record<string, string>): string {
  if (process.platform === "win32") return expand(script, values);
  return script.replaceAll(/'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\{PLUGIN_(?:ROOT|DATA)\}/gs, (part) => {
    if (part.startsWith("'")) return part.replaceAll(variable, `'"$&"'`);
    return part.startsWith("$") ? `"${part}"` : part;
  });
}

export const pluginSkillFolders = (folder: Folder): Source[] =>
  enabledIn(folder).map(({ root, origin }) => ({ path: join(root, "skills"), origin }));

export const pluginHooks = (folder: Folder): Hook[] =>
  runnableIn(folder).flatMap((plugin) =>
    plugin.hooks.map((hook) => {
      const env = variablesOf(plugin);
      return {
        ...hook,
        command: expandInScript(hook.command, env),
        env,
        owner: pluginMessages.owner({ name: plugin.name }),
        project: plugin.origin === "project" ? folder.workspace : undefined,
      };
    }),
  );

export const pluginServerFiles = (folder: Folder) =>
  runnableIn(folder)
    .filter(({ servers }) => servers.length > 0)
    .map((plugin) => ({
      path: join(plugin.root, "mcp.json"),
      variables: variablesOf(plugin),
      isProjects: plugin.origin === "project",
    }));
