// Landlock only grants. To hide a folder, all that is beside it and beside each of its parents is granted.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { kindOf } from "../base/files.ts";
import { isWithin } from "../base/real-path.ts";
import { type Backend, type Boundary, type Trial, isRoot, rootCapabilities } from "./boundary.ts";

/** The rest of /dev stays closed, since root could read whole disks there. */
const devices = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"].map(
  (name) => `/dev/${name}`,
);
const SHARED_MEMORY = "/dev/shm";

/**
 * The launcher fails on a path that is gone, and files come and go in a home folder while a command
 * waits to start. So they are looked at once more, and the slow rewrite is only for when one has gone.
 */
const DROP_VANISHED = `
for word; do
  case $word in --) exec "$@";; /*) [ -e "$word" ] || break;; esac
done
left=$# past=
while [ $left -gt 0 ]; do
  case $past$1 in
    --r[ow]) [ -e "$2" ] && set -- "$@" "$1" "$2"; shift 2; left=$((left - 2));;
    *) [ "$1" = -- ] && past=1; set -- "$@" "$1"; shift; left=$((left - 1));;
  esac
done
exec "$@"`;

let library: Promise<typeof import("@deepseek-ai/node-addon-landlock-run")> | undefined;

const holdsAny = (folder: string, paths: string[]) => paths.some((path) => isWithin(path, folder));

/** The fewest paths that cover all of `root` but `hidden`. */
function around(root: string, hidden: string[]): string[] {
  if (hidden.includes(root)) return [];
  if (!holdsAny(root, hidden)) return [root];
  try {
    // Granting a link would grant its target, which may be hidden.
    return readdirSync(root, { withFileTypes: true })
      .filter((entry) => (entry.isDirectory() || entry.isFile()) && !entry.name.includes("\uFFFD"))
      .flatMap((entry) => around(join(root, entry.name), hidden));
  } catch {
    return [];
  }
}

function gap({ network, writable, hidden }: Boundary): string | undefined {
  if (!network) return "The sandbox here (Landlock) cannot cut off the network.";
  const inside = hidden.find(
    (path) => writable.some((folder) => isWithin(path, folder)) && kindOf(path),
  );
  return (
    inside &&
    `The sandbox here (Landlock) cannot hide ${inside} and leave the folder round it writable.`
  );
}

/** Returns the backend if the kernel enforces Landlock, or else why it cannot be used. */
export async function tryLandlock(
  setpriv: string | undefined,
  trial: Trial,
): Promise<Backend | string> {
  const { grantArgs, launcherPath } = await (library ??=
    import("@deepseek-ai/node-addon-landlock-run"));
  // With all its capabilities, root could read other processes' environments, and the keys in them.
  const kept = ["-all", ...rootCapabilities.map((name) => `+${name}`)].join(",");
  const powerless = setpriv && [setpriv, `--bounding-set=${kept}`, "--inh-caps=-all"];
  if (isRoot() && !powerless) return "Landlock needs `setpriv` (util-linux) to confine root";
  const start = [...(isRoot() && powerless ? powerless : []), launcherPath()];
  const fault = await trial([...start, "--probe"]);
  if (fault !== undefined) return `Landlock does not work here (${fault})`;

  return {
    name: "Landlock",
    enforces:
      "confines writes and hides credentials, but cannot hide sockets, guard git's hooks and config, or cut the network",
    gap,
    wrap(boundary, { argv, env }) {
      const hidden = boundary.hidden.filter((path) => kindOf(path));
      const temp = boundary.temp.filter((folder) => kindOf(folder) && !holdsAny(folder, hidden));
      const grant = (roots: string[], closed: string[]) =>
        roots.filter((root) => kindOf(root)).flatMap((root) => around(root, closed));
      const scratch = boundary.temp.length > 0 ? [...temp, SHARED_MEMORY] : [];
      const grants = grantArgs({
        readOnly: grant(["/", ...boundary.exposed], [...hidden, "/dev"]),
        readWrite: grant([...boundary.writable, ...scratch, ...devices], hidden),
      });
      const lostTemp = scratch[0] !== undefined && scratch[0] !== boundary.temp[0];
      return {
        argv: ["/bin/sh", "-c", DROP_VANISHED, "sh", ...start, ...grants, "--", ...argv],
        env: lostTemp ? { ...env, TMPDIR: scratch[0] ?? "" } : env,
      };
    },
  };
}
