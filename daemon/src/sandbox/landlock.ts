// Landlock only grants. To hide a folder, all that is beside it and beside each of its parents is
// granted. What lies inside a writable folder is left to the launcher's supervisor.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import { kindOf } from "../base/files.ts";
import type { Phrase } from "../base/phrases.ts";
import { isWithin } from "../base/real-path.ts";
import {
  type Backend,
  type Boundary,
  type Layer,
  type Trial,
  layersOf,
  mayExist,
} from "./boundary.ts";
import {
  type LinuxLauncher,
  confining,
  devices,
  keptCapabilities,
  lacksOf,
  limiting,
  ownProcesses,
} from "./launcher.ts";

const terminals = ["/dev/ptmx", "/dev/pts"];
const SHARED_MEMORY = "/dev/shm";
const layerOptions = { write: "--writable", read: "--frozen", none: "--hidden" };

const holdsAny = (folder: string, paths: string[]) => paths.some((path) => isWithin(path, folder));

/** The fewest paths that cover all of `roots` but `hidden`. */
function around(roots: string[], hidden: string[]): string[] {
  const closed = new Set(hidden);
  const above = new Set<string>();
  for (let path of hidden) while (!above.has((path = dirname(path)))) above.add(path);
  const cover = (path: string): string[] => {
    if (closed.has(path)) return [];
    if (!above.has(path)) return [path];
    const prefix = join(path, sep);
    try {
      return readdirSync(path, { withFileTypes: true })
        .filter((each) => (each.isDirectory() || each.isFile()) && !each.name.includes("\uFFFD"))
        .flatMap(({ name }) => cover(prefix + name));
    } catch {
      return [];
    }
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
  const isInside = ({ path }: Layer) =>
    roots.some((root) => isWithin(path, root)) && mayExist(path);
  const layers = layersOf({ ...boundary, writable: roots, temp: [], exposed: [] }).filter(isInside);
  // With no layer at all, modes would not be guarded. Nothing can be made under this one.
  return [{ path: "/dev/null/-", access: "write" }, ...layers];
}

/** A second set of rules, for the command and not its supervisor: all but the user's terminals. */
const withoutTerminals = (writable: string[]) =>
  granting("--rw", [...around(["/"], ["/dev"]), ...devices, SHARED_MEMORY, ...writable]);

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
      const hidden = boundary.hidden.filter(existsSync);
      const temp = boundary.temp.filter((folder) => kindOf(folder) && !holdsAny(folder, hidden));
      const scratch = boundary.temp.length > 0 ? [...temp, SHARED_MEMORY] : [];
      const roots = [...boundary.writable, ...scratch];
      const writable = isSupervised ? roots : around(roots, hidden);
      const rules = [
        ...granting("--ro", around(["/", ...boundary.exposed], [...hidden, "/dev"])),
        ...granting("--rw", [...writable, ...devices, ...terminals, ...ownProcesses()]),
        ...keptCapabilities(),
        "--landlock",
        ...supervisedLayers(boundary, roots).flatMap(({ path, access }) => [
          layerOptions[access],
          path,
        ]),
        ...(isSupervised ? withoutTerminals(writable) : []),
      ];
      const last = [...(isSupervised ? ["--landlock"] : []), "--unmask", "--"];
      const lostTemp = scratch[0] !== undefined && scratch[0] !== boundary.temp[0];
      return ({ argv, env }, terms) => ({
        argv: [
          launcher.path,
          ...limiting(terms),
          ...rules,
          ...confining(launcher, terms),
          ...last,
          ...argv,
        ],
        env: lostTemp ? { ...env, TMPDIR: scratch[0] ?? "" } : env,
      });
    },
  };
}
