import { OrcaError, type Result } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import {
  KEY_STORE,
  SAVED_KEYS,
  findKey,
  providerNamed,
  providerNames,
} from "../../../models/endpoint.ts";
import type { Access } from "../../../models/types.ts";
import type { WorkspaceSetup } from "../../../policy/places.ts";
import { changeSavedKey } from "./key-saving.ts";

const MAX_KEY_LENGTH = 8192;

export function listCredentials(setup: WorkspaceSetup): Result<"auth/list">["providers"] {
  return providerNames(setup.config).flatMap((name) => {
    const provider = providerNamed(name, setup.config);
    const variable = provider.api_key_env;
    if (!variable) return [];
    const source = findKey(provider, setup)?.source;
    const overriddenBy = source === SAVED_KEYS || source === KEY_STORE ? undefined : source;
    const saved = variable in setup.config.savedKeys || setup.config.keyStore?.holds(variable);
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
  if (!variable) throw new OrcaError(configMessages.takesNoKey({ name }));
  const key = given?.trim();
  if (key === "") throw new OrcaError(configMessages.emptyKey());
  if (key && (key.length > MAX_KEY_LENGTH || /[^\x21-\x7e]/.test(key))) {
    throw new OrcaError(configMessages.malformedKey({ limit: MAX_KEY_LENGTH }));
  }
  return changeSavedKey(provider, variable, key, access);
}
