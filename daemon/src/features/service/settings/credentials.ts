import { OrcaError, type Result } from "#protocol";
import {
  KEY_STORE,
  SAVED_KEYS,
  findKey,
  providerNamed,
  providerNames,
} from "../../../models/endpoint.ts";
import type { Access } from "../../../models/types.ts";
import type { Site } from "../../../policy/places.ts";
import { changeSavedKey } from "./key-saving.ts";

const MAX_KEY_LENGTH = 8192;

export function listCredentials(site: Site): Result<"auth/list">["providers"] {
  return providerNames(site.config).flatMap((name) => {
    const provider = providerNamed(name, site.config);
    const variable = provider.api_key_env;
    if (!variable) return [];
    const source = findKey(provider, site)?.source;
    const overriddenBy = source === SAVED_KEYS || source === KEY_STORE ? undefined : source;
    const saved = variable in site.config.savedKeys || site.config.keyStore?.holds(variable);
    return { name, variable, saved: saved === true, overriddenBy };
  });
}

export async function saveCredential(
  access: Access,
  name: string,
  given: string | undefined,
): Promise<Result<"auth/save">> {
  const provider = providerNamed(name, access.config);
  const variable = provider.api_key_env;
  if (!variable)
    throw new OrcaError(
      `${name} takes no key. If it needs one, set api_key_env in [providers.${name}].`,
    );
  const key = given?.trim();
  if (key === "") throw new OrcaError("The key is empty. Nothing was saved.");
  if (key && (key.length > MAX_KEY_LENGTH || /[^\x21-\x7e]/.test(key))) {
    throw new OrcaError(
      `That is not a key: one is a single word of at most ${MAX_KEY_LENGTH} ASCII characters. Nothing was saved.`,
    );
  }
  return changeSavedKey(provider, variable, key, access);
}
