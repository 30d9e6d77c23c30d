// The hosts of the user's package registries.
import type { Environment } from "#protocol";
import { type Host, hostOfUrl } from "../../base/hosts.ts";
import type { Manager } from "./registries/manager.ts";
import { downloadHosts, managers } from "./registries/managers.ts";
import { UserSettings } from "./registries/user-settings.ts";

export interface RegistryQuery {
  env: Environment;
  /** Commands can write here, so no program or setting comes from these folders. */
  writable: string[];
}

async function hostsOf(manager: Manager, user: UserSettings): Promise<Host[]> {
  if (!manager.programs.some((name) => user.find(name))) return [];
  const named = (await manager.urls(user)).flatMap((url) => hostOfUrl(url) ?? []);
  const downloads = named.flatMap(({ name }) => downloadHosts.get(name) ?? []);
  return [...named, ...downloads.map((name) => ({ name, port: 443 }))];
}

/** A host without a port, as in a DNS lookup, matches a registry on any. */
export async function isRegistry(wanted: Host, { env, writable }: RegistryQuery): Promise<boolean> {
  const user = new UserSettings(env, writable);
  const isWanted = ({ name, port }: Host) => name === wanted.name && port === (wanted.port ?? port);
  // The first yes settles it. A manager whose settings are broken names nothing.
  const anyNames = (some: Manager[]) =>
    Promise.any(
      some.map(
        async (manager) => (await hostsOf(manager, user)).some(isWanted) || Promise.reject(),
      ),
    ).catch(() => false);
  return (
    (await anyNames(managers.filter(({ isAsked }) => !isAsked))) ||
    anyNames(managers.filter(({ isAsked }) => isAsked))
  );
}
