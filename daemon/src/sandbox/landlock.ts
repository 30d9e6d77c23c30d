// Landlock only grants. To hide a folder, all that is beside it and beside each of its parents is
// granted. What lies inside a writable folder is left to the launcher's supervisor.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { kindOf } from "../base/files.ts";
import { isWithin } from "../base/real-path.ts";
import { type Backend, type Boundary, type Layer, type Trial, layersOf } from "./boundary.ts";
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

/** The fewest paths that cover all of `root` but `hidden`. */
function around(root: string, hidden: string[]): string[] {
  const inside = hidden.filter((path) => isWithin(path, root));
  if (inside.includes(root)) return [];
  if (inside.length === 0) return [root];
  try {
    return readdirSync(root, { withFileTypes: true })
      .filter((entry) => (entry.isDirectory() || entry.isFile()) && !entry.name.includes("\uFFFD"))
      .flatMap((entry) => around(join(root, entry.name), inside));
  } catch {
    return [];
  }
}

function gap({ writable, hidden }: Boundary): string | undefined {
  const inside = hidden.find(
    (path) => writable.some((folder) => isWithin(path, folder)) && kindOf(path),
  );
  return (
    inside &&
    `The sandbox here (Landlock) cannot hide ${inside} and leave the folder round it writable.`
  );
}

/** Each frozen or hidden one makes the supervisor look at more calls, so only those that matter. */
function supervisedLayers(boundary: Boundary, roots: string[]): Layer[] {
  const isInside = ({ path }: Layer) => roots.some((root) => isWithin(path, root)) && kindOf(path);
  const layers = layersOf({ ...boundary, writable: roots, temp: [], exposed: [] }).filter(isInside);
  // With no layer at all, modes would not be guarded. Nothing can be made under this one.
  return [{ path: "/dev/null/-", access: "write" }, ...layers];
}

/** A second set of rules, for the command and not its supervisor: all but the user's terminals. */
function withoutTerminals(writable: string[]): string[] {
  const paths = [...around("/", ["/dev"]), ...devices, SHARED_MEMORY, ...writable];
  return paths.flatMap((path) => ["--rw", path]);
}

/** Returns the backend if the kernel enforces Landlock, or else why it cannot be used. */
export async function tryLandlock(
  launcher: LinuxLauncher,
  trial: Trial,
): Promise<Backend | string> {
  const fault = await trial([launcher.path, "--ro", "/", "--landlock", "--", "/bin/sh", "-c", ":"]);
  if (fault !== undefined) return `Landlock does not work here (${fault})`;
  const isSupervised = launcher.fault === undefined;

  return {
    name: "Landlock",
    lacks: lacksOf(launcher),
    ...(isSupervised ? { canFreeze: true } : { gap }),
    wrap(boundary, { argv, env }, terms) {
      const hidden = boundary.hidden.filter((path) => kindOf(path));
      const temp = boundary.temp.filter((folder) => kindOf(folder) && !holdsAny(folder, hidden));
      const scratch = boundary.temp.length > 0 ? [...temp, SHARED_MEMORY] : [];
      const roots = [...boundary.writable, ...scratch];
      const readable = ["/", ...boundary.exposed].flatMap((root) =>
        around(root, [...hidden, "/dev"]),
      );
      const writable = isSupervised ? roots : roots.flatMap((root) => around(root, hidden));
      const options = [
        ...limiting(terms),
        ...readable.flatMap((path) => ["--ro", path]),
        ...[...writable, ...devices, ...terminals, ...ownProcesses()].flatMap((path) => [
          "--rw",
          path,
        ]),
        ...keptCapabilities(),
        "--landlock",
        ...supervisedLayers(boundary, roots).flatMap(({ path, access }) => [
          layerOptions[access],
          path,
        ]),
        ...(isSupervised ? withoutTerminals(writable) : []),
        ...confining(launcher, terms),
        ...(isSupervised ? ["--landlock"] : []),
        "--unmask",
      ];
      const lostTemp = scratch[0] !== undefined && scratch[0] !== boundary.temp[0];
      return {
        argv: [launcher.path, ...options, "--", ...argv],
        env: lostTemp ? { ...env, TMPDIR: scratch[0] ?? "" } : env,
      };
    },
  };
}
