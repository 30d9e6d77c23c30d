// What the schema cannot say of `[providers.NAME]`, and a run would find out only later.
import { settingMessages } from "#protocol/messages/daemon/settings";
import { presetProviders } from "../../../config/providers.ts";
import type { ConfigFile, ProviderConfig } from "../../../config/schema.ts";
import { configError } from "../../../config/toml.ts";
import { modelsNamedIn } from "./model-names.ts";

/** Without its provider, a model would fail every session that uses it. */
export function requireUnused(name: string, file: ConfigFile): void {
  const [key] = modelsNamedIn(file).find(([, model]) => model.startsWith(`${name}/`)) ?? [];
  if (key && !Object.hasOwn(presetProviders, name))
    throw configError(settingMessages.providerInUse({ key, name }));
}

/** A change may hold only part of a table. */
export function checkProviders({ providers = {} }: ConfigFile): void {
  for (const [name, table] of Object.entries<Partial<ProviderConfig>>(providers)) {
    const { base_url: url, api_key_env: variable } = table;
    if (!/^[\p{L}\p{N}_.-]+$/u.test(name)) throw configError(settingMessages.badProviderName());
    if (url !== undefined && !/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
      throw configError(settingMessages.badProviderUrl());
    if (variable && !/^[A-Za-z_]\w*$/.test(variable))
      throw configError(settingMessages.badKeyVariable());
  }
}
