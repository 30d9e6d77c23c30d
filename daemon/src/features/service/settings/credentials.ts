import { OrcaError, type Result } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { authPathOf, saveKey } from "../../../config/auth.ts";
import type { Config } from "../../../config/schema.ts";
import { findKey, providerNamed, providerNames } from "../../../models/endpoint.ts";
import type { Site } from "../../../policy/places.ts";

const MAX_KEY_LENGTH = 8192;

export function listCredentials(site: Site): Result<"auth/list">["providers"] {
  return providerNames(site.config).flatMap((name) => {
    const provider = providerNamed(name, site.config);
    const variable = provider.api_key_env;
    if (!variable) return [];
    const source = findKey(provider, site)?.source;
    const overriddenBy = source === "auth.json" ? undefined : source;
    return { name, variable, saved: variable in site.config.savedKeys, overriddenBy };
  });
}

export async function saveCredential(
  config: Config,
  name: string,
  given: string | undefined,
): Promise<Result<"auth/save">> {
  const variable = providerNamed(name, config).api_key_env;
  if (!variable) throw new OrcaError(configMessages.takesNoKey({ name }));
  const key = given?.trim();
  if (key === "") throw new OrcaError(configMessages.emptyKey());
  if (key && (key.length > MAX_KEY_LENGTH || /[^\x21-\x7e]/.test(key))) {
    throw new OrcaError(configMessages.malformedKey({ limit: MAX_KEY_LENGTH }));
  }
  await saveKey(config.home, variable, key);
  return { path: authPathOf(config.home), variable };
}
