// Which of a session's variables its sandboxed commands go without.
import { memoize } from "../../base/maps.ts";
import { realPathOf } from "../../base/real-path.ts";
import { keyVariables } from "../../config/providers.ts";
import { isPackageSetting, packageSettingsOf, variablesNamedIn } from "../home/package-settings.ts";
import { type WorkspaceSetup, isWithinAny, placesOf } from "../places.ts";
import { loginsIn } from "./assignments.ts";
import { secretsOfVariable } from "./find.ts";
import { secrecyOf } from "./names.ts";

/** Git fails if one of a numbered pair is missing, and every download needs the proxy. */
const neededSetting = /^(GIT_CONFIG_(KEY_\d+|VALUE_\d+|PARAMETERS)|(https?|all|ftp)_proxy)$/i;
const loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[?::1\]?|0\.0\.0\.0|)$/i;
const hostOfUrl = /:\/\/(?:[^\s/]*@)?([^\s/?;]*)/g;
const hostOfFields = /(?:^|[\s;?&])(?:host|server|data source) ?= ?(?:tcp:)?([^\s;&]+)/gi;

/** Whether it is the address of a service, and names no host but this machine. */
function isLocalService(value: string): boolean {
  const hosts = [hostOfUrl, hostOfFields]
    .flatMap((form) => [...value.matchAll(form)])
    .flatMap(([, list = ""]) => list.split(",").filter((host) => !/^\d+$/.test(host)))
    .map((host) => host.replace(/(?<!:):\d*$/, ""));
  return (
    !/^\s*[{[]/.test(value) &&
    hosts.length > 0 &&
    hosts.every((host) => loopback.test(host) || host.startsWith("/"))
  );
}

/** A switch or a file's path, as in `COREPACK_INTEGRITY_KEYS=0` and `GOOGLE_APPLICATION_CREDENTIALS`. */
const isSetting = (value: string) =>
  /^(\d{0,3}|true|false|yes|no|on|off|none|~?(\/[\w .@-]+)+\.\w{1,5}|~?\/[a-z.][a-z\d_./-]*)$/.test(
    value,
  ) || /^https?:\/\/[^@?]*$/.test(value);

function looksSecret(name: string, value: string): boolean {
  if (secretsOfVariable(name, value).length > 0) return true;
  // A password that is a word is not masked, but it still opens a door.
  if (secrecyOf(name) === "certain" && !isSetting(value)) return true;
  return loginsIn(value).some(({ password }) => password !== undefined);
}

function findWithheld(setup: WorkspaceSetup): string[] {
  const { env, config } = setup;
  // Provider keys are absent from every command, and are no news to the model.
  const decided = new Set([...(config.pass_env ?? []), ...keyVariables(config)]);
  const secret = Object.entries(env)
    .filter(([name]) => !decided.has(name) && !neededSetting.test(name) && !isPackageSetting(name))
    .filter(([name, value]) => looksSecret(name, value) && !isLocalService(value))
    .map(([name]) => name);
  if (secret.length === 0) return [];
  const { home, writable } = placesOf(setup);
  // A command could have any variable named in a file that it can write.
  const named = packageSettingsOf(home, env)
    .filter((file) => !isWithinAny(realPathOf(file), writable))
    .flatMap(variablesNamedIn);
  return secret.filter((name) => !named.includes(name)).sort();
}

export const withheldNames = memoize(findWithheld);
