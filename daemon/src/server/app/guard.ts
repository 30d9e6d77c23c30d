// Which requests the app answers at all. A secret is still needed for anything but its files.
import type { IncomingMessage } from "node:http";
import { type Host, coversName, parseHost } from "../../base/hosts.ts";
import { checkValues } from "../../config/check.ts";
import { userConfigPathOf } from "../../config/load.ts";
import { readToml } from "../../config/toml.ts";
import { nameAskedFor } from "../web-listener.ts";

/** At any port, since `ssh -L` may use another. */
const LOOPBACK_NAMES = new Set(["127.0.0.1", "localhost", "::1"]);

/** `app.hosts`, read afresh from the user's own file. None while that file is broken. */
export function tunnelsOf(home: string): Host[] {
  const path = userConfigPathOf(home);
  try {
    const { app } = checkValues(path, { app: readToml(path).app ?? {} });
    return (app?.hosts ?? []).flatMap((host) => parseHost(host) ?? []);
  } catch {
    return [];
  }
}

export function isWelcome(request: IncomingMessage, home: string): boolean {
  const name = nameAskedFor(request);
  if (name === undefined) return false;
  return LOOPBACK_NAMES.has(name) || tunnelsOf(home).some((host) => coversName(host, name));
}
