import { configMessages } from "#protocol/messages/daemon/config";
import { defaults } from "../../../config/defaults.ts";
import { environmentLayer, readUserLayer, userConfigPathOf } from "../../../config/load.ts";
import { trustOf } from "../../../config/trust.ts";
import { DEEPSEEK, hasKey, targetOf } from "../../../models/endpoint.ts";
import type { Feature } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import { existingFolder } from "../../../session/open.ts";
import type { Runtime } from "../../../session/runtime.ts";
import { listCredentials, saveCredential } from "./credentials.ts";
import { diagnose } from "./doctor.ts";
import { settingsForm } from "./form.ts";
import { setKey, shownValues, unsetKey } from "./keys.ts";
import { checkModel, faultOfName, modelsNamedIn } from "./model-names.ts";
import { checkProviders } from "./provider-tables.ts";
import { describeTrust, forgetTrust, listTrust, setTrust } from "./trust.ts";
import { SettingsWatchers } from "./watch.ts";

/** The user's config, keys and trust, and `orca doctor`, which asks each of `features`. */
export const settings = (
  { home, features, agent: { models } }: Runtime,
  watchers = new SettingsWatchers(home),
): Feature => ({
  methods: {
    async "config/read"(params, peer) {
      // First, so that a client also hears when a broken file has been mended.
      if (params.watch) watchers.add(peer);
      const folder = await folderFor(home, params, peer);
      const { config } = folder;
      const faults = modelsNamedIn(config).flatMap(([key, name]) => {
        const fault = faultOfName(name, folder);
        return fault ? { key, warning: configMessages.inSource({ source: key, fault }) } : [];
      });
      const model = faults.some(({ key }) => key === "model") ? undefined : config.model;
      const { provider } = targetOf(undefined, { ...folder, config: { ...config, model } });
      return {
        values: shownValues(folder),
        layers: {
          user: shownValues(folder, readUserLayer(home)),
          project: shownValues(folder, config.project),
          environment: shownValues(folder, environmentLayer(folder.env)),
        },
        path: userConfigPathOf(home),
        theme: config.theme ?? defaults.theme,
        vimMode: config.vim_mode ?? defaults.vim_mode,
        terminalNotifications: config.terminal_notifications ?? defaults.terminal_notifications,
        mode: config.mode,
        provider: provider.name,
        hasKey: hasKey(provider, folder),
        trust: trustOf(home, folder.cwd).level,
        warnings: [...config.warnings, ...faults.map(({ warning }) => warning)],
      };
    },
    "config/schema": () => settingsForm(home),
    async "config/set"({ key, value, cwd, env }, peer) {
      await setKey(home, key, value, async (change) => {
        checkProviders(change);
        for (const [, name] of modelsNamedIn(change)) {
          // A file that does not load has no providers to check by, and this change may mend it.
          const at = (place: string) => folderFor(home, { cwd: place, env }, peer);
          const folder = await at(cwd ?? home)
            .catch(() => at(home))
            .catch(() => {});
          if (folder) await checkModel(name, models, folder, cwd !== undefined);
        }
      });
      return {};
    },
    "config/unset": async ({ key }) => ({ removed: await unsetKey(home, key) }),
    "auth/list": async (params, peer) => ({
      providers: listCredentials(await folderFor(home, params, peer)),
    }),
    "auth/save": async ({ provider = DEEPSEEK, key, env }, peer) =>
      saveCredential(await folderFor(home, { cwd: home, env }, peer), provider, key),
    "trust/get": ({ cwd }) => describeTrust(home, existingFolder(cwd)),
    async "trust/set"({ cwd, level }) {
      const folder = existingFolder(cwd);
      await setTrust(home, folder, level);
      return describeTrust(home, folder);
    },
    "trust/list": () => ({ folders: listTrust(home) }),
    async "trust/forget"({ folder }) {
      await forgetTrust(home, folder);
      return {};
    },
    "doctor/run": async ({ cwd, env }, peer) => ({
      checks: await diagnose(home, existingFolder(cwd), await peer.environment(env), features),
    }),
  },
});
