// What the schema cannot say of `[providers.NAME]`, and a run would find out only later.
import { settingMessages } from "#protocol/messages/daemon/settings";
import type { ConfigFile, ProviderConfig } from "../../../config/schema.ts";
import { configError } from "../../../config/toml.ts";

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
