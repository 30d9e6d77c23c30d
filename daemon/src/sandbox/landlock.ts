// Landlock only grants. To hide a folder, all that is beside it and beside each of its parents is
// granted. What lies inside a writable folder is left to the launcher's supervisor.
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import { kindOf, namesIn } from "../base/files.ts";
import type { Phrase } from "../base/phrases.ts";
import { isWithin } from "../base/real-path.ts";
import {
  type Backend,
  type Boundary,
  type Layer,
  type Trial,
  accessIn,
  layersOf,
  mayExist,
} from "./boundary.ts";
import {
  type LinuxLauncher,
  confining,
  devices,
  keptCapabilities,
  lacksOf,
  limiter,
  ownProcesses,
} from "./launcher.ts";

const { R_OK, W_OK, X_OK } = constants;
const terminals = ["/dev/ptmx", "/dev/pts"];
const SHARED_MEMORY = "/dev/shm";
const layerOptions = { write: "--writable", read: "--frozen", none: "--hidden" };

const holdsAny = (folder: string, paths: string[]) =>
  paths.some((path) => isWithin(path, folder) && existsSync(path));

function may(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** What is another user's and closed, as /etc/shadow is, needs no rule for each file beside it. */
function needsHiding(path: string): boolean {
  if (!existsSync(path)) return false;
  if ([R_OK, W_OK, X_OK].some((mode) => may(path, mode))) return true;
  return statSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.();
}

/** Grants all of `roots` but `hidden`. The launcher lists the folders that cannot be granted whole. */
function grantingAround(option: "--ro" | "--rw", roots: string[], hidden: string[]): string[] {
  const closed = new Set(hidden);
  const above = new Set<string>();
  for (let path of hidden) {
    if (above.has(dirname(path)) || !needsHiding(path)) continue;
    while (!above.has((path = dirname(path)))) above.add(path);
  }
  const apartIn = new Map([...above].map((folder) => [folder, [] as string[]]));
  for (const path of new Set([...closed, ...above]))
    if (path !== sep) apartIn.get(dirname(path))?.push(path);
  const cover = (path: string): string[] => {
    if (closed.has(path)) return [];
    const parts = apartIn.get(path);
    if (!parts) return [option, path];
    return [
      `${option}-but`,
      path,
      ...parts.map((part) => basename(part)),
      "",
      ...parts.flatMap(cover),
    ];
  };
  return roots.flatMap(cover);
}

const granting = (option: string, paths: string[]) => paths.flatMap((path) => [option, path]);

function gap({ writable, hidden }: Boundary): Phrase | undefined {
  const inside = hidden.find(
    (path) => writable.some((folder) => isWithin(path, folder)) && kindOf(path),
  );
  return inside && sandboxMessages.landlockCannotHide({ path: inside });
}

/** Each frozen or hidden one makes the supervisor look at more calls, so only those that matter. */
function supervisedLayers(boundary: Boundary, roots: string[]): Layer[] {
  const grantedAt = accessIn(roots.map((path) => ({ path, access: "write" })));
  const isInside = ({ path }: Layer) => grantedAt(path) === "write" && mayExist(path);
  const layers = layersOf({ ...boundary, writable: roots, temp: [], exposed: [] }).filter(isInside);
  // With no layer at all, modes would not be guarded. Nothing can be made under this one.
  return [{ path: "/dev/null/-", access: "write" }, ...layers];
}

/**
 * A second set of rules, for the command and not its supervisor: all but the user's terminals.
 * Under the first set, the launcher can no longer list the top folder.
 */
function withoutTerminals(writable: string[]): string[] {
  const tops = namesIn(sep).flatMap((name) => (name === "dev" ? [] : sep + name));
  const inDev = writable.filter((path) => path === sep || isWithin(path, "/dev"));
  return granting("--rw", [...tops, ...devices, SHARED_MEMORY, ...inDev]);
}

/** Returns the backend if the kernel enforces Landlock, or else why it cannot be used. */
export async function tryLandlock(
  launcher: LinuxLauncher,
  trial: Trial,
): Promise<Backend | Phrase> {
  const fault = await trial([launcher.path, "--ro", "/", "--landlock", "--", "/bin/sh", "-c", ":"]);
  if (fault !== undefined) return sandboxMessages.landlockFails({ fault });
  const isSupervised = launcher.fault === undefined;

  return {
    name: "Landlock",
    lacks: lacksOf(launcher),
    ...(isSupervised ? { canFreeze: true } : { gap }),
    enclose(boundary) {
      const { hidden, exposed } = boundary;
      const temp = boundary.temp.filter((folder) => kindOf(folder) && !holdsAny(folder, hidden));
      const scratch = boundary.temp.length > 0 ? [...temp, SHARED_MEMORY] : [];
      const roots = [...boundary.writable, ...scratch];
      const rules = [
        ...grantingAround("--ro", ["/", ...exposed], [...hidden, "/dev"]),
        ...grantingAround("--rw", roots, isSupervised ? [] : hidden),
        ...granting("--rw", [...devices, ...terminals, ...ownProcesses()]),
        ...keptCapabilities(),
        "--landlock",
        ...supervisedLayers(boundary, roots).flatMap(({ path, access }) => [
          layerOptions[access],
          path,
        ]),
        ...(isSupervised ? withoutTerminals(roots) : []),
      ];
      const limiting = limiter();
      const last = [...(isSupervised ? ["--landlock"] : []), "--unmask", "--"];
      const lostTemp = scratch[0] !== undefined && scratch[0] !== boundary.temp[0];
      return ({ argv, env }, restrictions) => ({
        argv: [
          launcher.path,
          ...limiting(restrictions),
          ...rules,
          ...confining(launcher, restrictions),
          ...last,
          ...argv,
        ],
        env: lostTemp ? { ...env, TMPDIR: scratch[0] ?? "" } : env,
      });
    },
  };
}
