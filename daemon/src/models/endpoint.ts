// From a model's name to the provider, the address and the key that serve it.
import { ErrorCode, OrcaError, messageOf } from "#protocol";
import { keyMessages } from "#protocol/messages/daemon/key-store";
import { modelMessages } from "#protocol/messages/daemon/models";
import type { Phrase } from "../base/phrases.ts";
import { defaultModels, presetProviders } from "../config/providers.ts";
import type { Config, ProviderConfig } from "../config/schema.ts";
import { ModelError } from "./errors.ts";
import type { Access } from "./types.ts";

export const SAVED_KEYS = "auth.json";
export const KEY_STORE = "the OS key store";
export const DEEPSEEK = "deepseek";
export const FLASH = "deepseek-flash";
const FLASH_ALIASES = new Set(["auto", "deepseek-v4-flash", "deepseek-v4-flash-vision-exp"]);

export interface Provider extends ProviderConfig {
  name: string;
  /** False once the user's config defines it. */
  isPreset: boolean;
}

export interface Target {
  /** `deepseek-flash`, or `PROVIDER/model`. */
  name: string;
  /** The provider's own name for the model. */
  id: string;
  provider: Provider;
}

/** A provider with its key, ready to be called. */
export interface Endpoint {
  provider: Provider;
  key: string | undefined;
  /** Where the key was found, for messages. */
  keySource: string | undefined;
}

export const providerNames = (config: Config): string[] =>
  Object.keys({ ...presetProviders, ...config.providers });

export function providerNamed(name: string, config: Config): Provider {
  // A user's table replaces the preset whole, so a preset's key never follows a new address unasked.
  const tables = { ...presetProviders, ...config.providers };
  const table = Object.hasOwn(tables, name) ? tables[name] : undefined;
  if (!table) {
    const known = providerNames(config).join(", ");
    throw new OrcaError(modelMessages.noProvider({ name, known }), ErrorCode.config);
  }
  const base_url = (name === DEEPSEEK && config.base_url) || table.base_url;
  return { ...table, base_url, name, isPreset: table === presetProviders[name] };
}

export const nameOf = (provider: string, id: string): string =>
  provider === DEEPSEEK && !id.includes("/")
    ? FLASH_ALIASES.has(id)
      ? FLASH
      : id
    : `${provider}/${id}`;

export function targetOf(given: string | undefined, access: Access): Target {
  const written = (given ?? access.config.model ?? defaultModel(access)).trim();
  const slash = written.indexOf("/");
  const provider = providerNamed(slash < 0 ? DEEPSEEK : written.slice(0, slash), access.config);
  const id = written.slice(slash + 1);
  if (!id) throw new OrcaError(modelMessages.noModelNamed({ written }), ErrorCode.config);
  const name = nameOf(provider.name, id);
  return { name, id: name === FLASH ? FLASH : id, provider };
}

/** The everyday model of the first preset that has a key. */
function defaultModel(access: Access): string {
  for (const [name, id] of Object.entries(defaultModels)) {
    if (findKey(providerNamed(name, access.config), access)) return nameOf(name, id);
  }
  return FLASH;
}

export const hasKey = (provider: Provider, access: Access): boolean =>
  !provider.api_key_env || findKey(provider, access) !== undefined;

/** A key in the OS key store is absent until that has been read. */
export function findKey(
  { name, api_key_env: variable }: Provider,
  { env, config }: Access,
): { key?: string; source: string } | undefined {
  const isDefault = name === DEEPSEEK;
  const places = [
    ["ORCA_API_KEY", isDefault && env.ORCA_API_KEY],
    [variable, variable && env[variable]],
    ["api_key in config.toml", isDefault && config.api_key],
    [SAVED_KEYS, variable && config.savedKeys[variable]],
  ] as const;
  for (const [source, value] of places) {
    const key = value && value.trim();
    if (source && key) return { key, source };
  }
  if (!variable || !config.keyStore?.holds(variable)) return undefined;
  return { key: config.keyStore.keyOf(variable), source: KEY_STORE };
}

export function howToGiveKey({ name, api_key_env: variable }: Provider): Phrase {
  if (!variable) return modelMessages.nameKeyVariable({ name });
  const command = name === DEEPSEEK ? "orca login" : `orca login ${name}`;
  return modelMessages.logIn({ command, variable });
}

export function endpointOf(provider: Provider, access: Access): Endpoint {
  const found = findKey(provider, access);
  if (!found && provider.api_key_env) {
    throw new ModelError(
      "auth",
      modelMessages.noKey({ provider: provider.name }),
      howToGiveKey(provider),
    );
  }
  if (found?.key && /[^\x21-\x7e]/.test(found.key)) {
    const reason = modelMessages.malformedKey({ provider: provider.name, source: found.source });
    throw new ModelError("auth", reason, modelMessages.copyKeyAgain());
  }
  return { provider, key: found?.key, keySource: found?.source };
}

/** For a request: it waits for the OS key store, if the key is there. */
export async function readyEndpointOf(provider: Provider, access: Access): Promise<Endpoint> {
  const unread = endpointOf(provider, access);
  if (unread.key || unread.keySource !== KEY_STORE) return unread;
  const how = howToGiveKey(provider);
  await access.config.keyStore?.read(access.env).catch((error: unknown) => {
    const reason = keyMessages.unreadable({ provider: provider.name, cause: messageOf(error) });
    throw new ModelError("auth", reason.text, keyMessages.unlock({ how }).text);
  });
  const endpoint = endpointOf(provider, access);
  if (endpoint.key) return endpoint;
  throw new ModelError("auth", keyMessages.gone({ provider: provider.name }).text, how);
}

/** `path` goes after the base URL's own path; a query of either is kept. */
export function urlOf({ name, base_url }: Provider, path: string): URL {
  if (!/^https?:\/\//i.test(base_url.trim()) || !URL.canParse(base_url)) {
    throw new OrcaError(modelMessages.badBaseUrl({ provider: name }), ErrorCode.config);
  }
  const url = new URL(base_url);
  const [pathname = "", query] = path.split("?");
  const base = url.pathname.replace(/\/+$/, "");
  // People often end a base URL with the version that the path begins with.
  const version = /^\/v1(beta)?(?=\/)/.exec(pathname)?.[0];
  url.pathname =
    (version && base.endsWith(version) ? base.slice(0, -version.length) : base) + pathname;
  for (const [key, value] of new URLSearchParams(query)) url.searchParams.set(key, value);
  return url;
}
