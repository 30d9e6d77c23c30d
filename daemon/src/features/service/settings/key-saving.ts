// A key is tried, and then goes to the OS key store or else to auth.json.
import { type Message, OrcaError, type Result, messageOf } from "#protocol";
import { keyMessages } from "#protocol/messages/daemon/key-store";
import { oneAtATime } from "../../../base/async.ts";
import { authPathOf, readSavedKeys, saveKey } from "../../../config/auth.ts";
import { keyStoreOf } from "../../../config/key-store.ts";
import { type Provider, readyEndpointOf } from "../../../models/endpoint.ts";
import { reasonOf } from "../../../models/errors.ts";
import { tryKey, verdictOf } from "../../../models/key-check.ts";
import type { Access } from "../../../models/types.ts";

const causeOf = (error: unknown) =>
  error instanceof OrcaError ? reasonOf(error) : messageOf(error);

async function savedKeyWorks(provider: Provider, variable: string, { env, config }: Access) {
  const onlySaved = {
    env: { ...env, ORCA_API_KEY: "", [variable]: "" },
    config: { ...config, api_key: undefined },
  };
  try {
    const { key = "" } = await readyEndpointOf(provider, onlySaved);
    await tryKey(provider, key, onlySaved);
    return true;
  } catch {
    return false;
  }
}

/** Throws if the key is wrong. A provider that cannot say is no reason not to save it. */
async function check(provider: Provider, variable: string, key: string, access: Access) {
  try {
    await tryKey(provider, key, access);
    return undefined;
  } catch (error) {
    const [verdict, cause] = [verdictOf(error), causeOf(error)];
    const isWorse = verdict === "doubtful" && (await savedKeyWorks(provider, variable, access));
    if (verdict === "wrong" || isWorse) throw new OrcaError(keyMessages.refused({ cause }));
    return keyMessages.untried({ cause });
  }
}

/** auth.json is read first, so it must not keep an older key. */
async function dropFromFile(home: string, variable: string): Promise<void> {
  if (variable in readSavedKeys(home)) await saveKey(home, variable, undefined);
}

async function put(variable: string, key: string, { env, config }: Access, warnings: Message[]) {
  const { home } = config;
  const store = keyStoreOf(home);
  if (config.key_store !== "file" && store.mayAccess(env)) {
    const failure = await store.save(variable, key, env).then(() => undefined, messageOf);
    if (failure === undefined) return dropFromFile(home, variable).then(() => true);
    warnings.push(keyMessages.inFile({ cause: failure, path: authPathOf(home) }));
  }
  await saveKey(home, variable, key);
  return false;
}

async function remove(variable: string, { env, config: { home } }: Access, warnings: Message[]) {
  await dropFromFile(home, variable);
  const store = keyStoreOf(home);
  if (store.holds(variable)) {
    await store.remove(variable, env).catch((error: unknown) => {
      warnings.push(keyMessages.leftInStore({ cause: messageOf(error) }));
    });
  }
  return false;
}

/** An undefined key removes the saved one. */
export async function changeSavedKey(
  provider: Provider,
  variable: string,
  key: string | undefined,
  access: Access,
): Promise<Result<"auth/save">> {
  const doubt = key && (await check(provider, variable, key, access));
  const warnings = doubt ? [doubt] : [];
  const inKeyStore = await oneAtATime("saved keys", () =>
    key ? put(variable, key, access, warnings) : remove(variable, access, warnings),
  );
  const path = authPathOf(access.config.home);
  return { path, variable, inKeyStore, warnings: warnings.map(({ text }) => text) };
}
