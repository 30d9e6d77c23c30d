import { loadConfig, userConfigPathOf } from "../../config/load.ts";
import { trustOf } from "../../config/trust.ts";
import { DEEPSEEK, findKey, targetOf } from "../../models/endpoint.ts";
import type { Feature } from "../../session/feature.ts";
import { folderFor } from "../../session/folder.ts";
import { existingFolder } from "../../session/open.ts";
import { listCredentials, saveCredential } from "./credentials.ts";
import { diagnose } from "./doctor.ts";
import { setKey, shownValues, unsetKey } from "./keys.ts";
import { describeTrust, setTrust } from "./trust.ts";

/** The user's config, keys and trust, and `orca doctor`, which asks each of `features`. */
export const settings = ({ home, features }: { home: string; features: Feature[] }): Feature => ({
  methods: {
    async "config/read"(params, peer) {
      const folder = await folderFor(home, params, peer);
      const { config } = folder;
      const { provider } = targetOf(undefined, folder);
      return {
        values: shownValues(folder),
        path: userConfigPathOf(home),
        theme: config.theme ?? "auto",
        vimMode: config.vim_mode ?? false,
        terminalNotifications: config.terminal_notifications ?? true,
        mode: config.mode,
        provider: provider.name,
        hasKey: !provider.api_key_env || findKey(provider, folder) !== undefined,
        trust: trustOf(home, folder.cwd).level,
        warnings: config.warnings,
      };
    },
    async "config/set"({ key, value }) {
      await setKey(home, key, value);
      return {};
    },
    "config/unset": async ({ key }) => ({ removed: await unsetKey(home, key) }),
    "auth/list": async (params, peer) => ({
      providers: listCredentials(await folderFor(home, params, peer)),
    }),
    "auth/save": ({ provider = DEEPSEEK, key }) =>
      saveCredential(loadConfig({ home, cwd: home, env: {} }), provider, key),
    "trust/get": ({ cwd }) => describeTrust(home, existingFolder(cwd)),
    async "trust/set"({ cwd, level }) {
      const folder = existingFolder(cwd);
      await setTrust(home, folder, level);
      return describeTrust(home, folder);
    },
    "doctor/run": async ({ cwd, env }, peer) => ({
      checks: await diagnose(home, existingFolder(cwd), await peer.environment(env), features),
    }),
  },
});
