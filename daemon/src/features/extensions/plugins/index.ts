// Plugins: folders that bring skills, hooks and MCP servers together.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ErrorCode, OrcaError, type Result } from "#protocol";
import { pluginMessages } from "#protocol/messages/daemon/plugins";
import type { Children } from "../../../base/children.ts";
import { type Phrase, edited, phraseOf } from "../../../base/phrases.ts";
import { editUserConfig } from "../../../config/edit.ts";
import { setSwitch } from "../../../config/switches.ts";
import { expandHome } from "../../../policy/places.ts";
import type { Feature, Folder } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import { existingFolder } from "../../../session/open.ts";
import { warnOnce } from "../../../turn/warn-once.ts";
import { catalogOf, pluginsFolderOf } from "./catalog.ts";
import { install, isGitUrl, uninstall } from "./install.ts";
import { type Contents, PLUGIN_NAME, missingFilesOf, readPlugin } from "./manifest.ts";

interface Services {
  home: string;
  children: Children;
  readSkills: (folder: string) => Promise<{ skills: { id: string }[]; problems: Phrase[] }>;
}

export function plugins({ home, children, readSkills }: Services): Feature {
  async function summarise(contents: Contents): Promise<Result<"plugins/validate">> {
    const { name, description, version, root, hooks, servers } = contents;
    return {
      name,
      description,
      version,
      path: root,
      skills: (await readSkills(join(root, "skills"))).skills.map(({ id }) => id),
      hooks: hooks.map(({ event, command }) => ({ event, command })),
      mcpServers: servers.map((server) => server.name),
    };
  }

  async function validate(root: string, shownAs: Phrase = root): Promise<Contents> {
    existingFolder(root);
    try {
      const contents = readPlugin(root);
      const [missing] = missingFilesOf(contents);
      if (missing) throw new OrcaError(pluginMessages.fileMissing({ path: missing }));
      const [problem] = (await readSkills(join(root, "skills"))).problems;
      if (problem)
        throw new OrcaError(edited(problem, (text) => text.replace(/^Skipped the/, "the")));
      return contents;
    } catch (error) {
      throw new OrcaError(pluginMessages.invalid({ source: shownAs, cause: phraseOf(error) }));
    }
  }

  const setEnabled = (name: string, enabled: boolean) =>
    editUserConfig(home, (file) => setSwitch(file, "plugins", name, enabled));

  /** A broken plugin is known by its folder, so that it can be switched off. */
  const exists = (folder: Folder, name: string) =>
    catalogOf(folder).plugins.some((plugin) => plugin.name === name) ||
    (PLUGIN_NAME.test(name) && existsSync(join(pluginsFolderOf(home), name)));

  return {
    turnStarted(turn) {
      if (!turn.journal.state.settings.bare) warnOnce(turn, catalogOf(turn).problems);
    },

    diagnose: (folder) =>
      catalogOf(folder).problems.map((detail) => ({ name: "plugins", status: "warning", detail })),

    methods: {
      async "plugins/list"(params, peer) {
        const { plugins: all, problems } = catalogOf(await folderFor(home, params, peer));
        const listed = all.map(async (plugin) => ({
          ...(await summarise(plugin)),
          origin: plugin.origin,
          enabled: plugin.enabled,
        }));
        return { plugins: await Promise.all(listed), problems };
      },
      "plugins/validate": async ({ path }) => summarise(await validate(path)),
      async "plugins/install"(params, peer) {
        const { env, cwd } = await folderFor(home, params, peer);
        const source = isGitUrl(params.source)
          ? params.source
          : resolve(cwd, expandHome(params.source, env.HOME ?? homedir()));
        const shownAs = isGitUrl(source) ? pluginMessages.repository() : source;
        const installer = { home, children, env, validate: (at: string) => validate(at, shownAs) };
        return summarise(await install(installer, { ...params, source }));
      },
      async "plugins/enable"({ name, enabled, ...setup }, peer) {
        if (!exists(await folderFor(home, setup, peer), name)) {
          const message = pluginMessages.notFound({ name });
          throw new OrcaError(message, ErrorCode.notFound);
        }
        await setEnabled(name, enabled);
        return {};
      },
      async "plugins/uninstall"(params) {
        const keptData = await uninstall(home, params);
        await setEnabled(params.name, true);
        return { keptData };
      },
    },
  };
}
