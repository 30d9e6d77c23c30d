import { dirname } from "node:path";
import { kindOf } from "../base/files.ts";
import { isWithin } from "../base/real-path.ts";
import {
  type Backend,
  type Boundary,
  type Layer,
  type Trial,
  accessAt,
  foldersToPin,
  isRoot,
  layersOf,
  rootCapabilities,
} from "./boundary.ts";
import { type LinuxLauncher, confining, keptCapabilities, lacksOf, limiting } from "./launcher.ts";

/**
 * There is no `--die-with-parent`: what a command leaves running is the task host's to stop. Where
 * signals are supervised there is no pid namespace, so one command can end another's server.
 */
function isolation({ fault }: LinuxLauncher): string[] {
  const common = "--ro-bind / / --dev /dev --unshare-ipc".split(" ");
  const processes = fault ? "--unshare-pid --proc /proc".split(" ") : [];
  // A browser writes in /proc to enter its own sandbox. Root could change the kernel's settings there.
  if (!isRoot()) return [...common, ...(fault ? processes : ["--bind", "/proc", "/proc"])];
  // With all its capabilities, root could simply unmount what hides things.
  const kept = Object.keys(rootCapabilities).flatMap((name) => ["--cap-add", name]);
  return [
    ...common,
    ...processes,
    ...(fault ? ["--remount-ro", "/proc"] : []),
    "--cap-drop",
    "ALL",
    ...kept,
  ];
}

function mountsOf(boundary: Boundary): string[] {
  // No command can connect to these. It must not replace one, or read the files of a login session.
  const open = [...boundary.writable, ...boundary.temp, "/run/user"];
  const sockets = boundary.sockets.filter((path) => open.some((folder) => isWithin(path, folder)));
  const wanted = layersOf({ ...boundary, hidden: [...boundary.hidden, ...sockets] });
  const present = wanted.filter(({ path }) => kindOf(path));
  const pins = foldersToPin(present).map((path): Layer => ({ path, access: "write" }));
  const layers = [...pins, ...present].sort((a, b) => a.path.length - b.path.length);

  // A file that is named inside a hidden folder keeps its place, or git would commit it as deleted.
  const uncovered = layersOf({ ...boundary, temp: [], hidden: [] });
  const isStandIn = (path: string) =>
    kindOf(path) === "file" && accessAt(path, uncovered) === "write";

  const mounts: string[] = [];
  const sealed = new Set<string>();
  for (const { path, access } of layers) {
    if (access !== "none") {
      mounts.push(access === "write" ? "--bind" : "--ro-bind", path, path);
    } else if (accessAt(dirname(path), layers) === "none" && !isStandIn(path)) {
      continue;
    } else if (kindOf(path) === "folder") {
      mounts.push("--tmpfs", path);
      if (!boundary.sockets.includes(path)) sealed.add(path);
    } else {
      mounts.push("--ro-bind", "/dev/null", path);
    }
  }
  // Last, once their mount points are made: a write there must fail, and not just vanish.
  return [...mounts, ...[...sealed].flatMap((path) => ["--remount-ro", path])];
}

/**
 * Root has no user namespace to keep it out of another command's /proc folder, and so out of that
 * one's mounts. Any Landlock rule does that, or else a namespace in which root is the only user.
 */
const separations = (): [outside: string[], inside: string[]][] =>
  isRoot()
    ? [
        [[], ["--rw", "/", ...keptCapabilities(), "--landlock"]],
        [["--unshare-user"], []],
      ]
    : [[[], []]];

/** Returns the backend if `program` can make a sandbox here, or else why it cannot. */
export async function tryBubblewrap(
  program: string,
  launcher: LinuxLauncher,
  trial: Trial,
): Promise<Backend | string> {
  let fault;
  for (const [outside, inside] of separations()) {
    // The supervisor goes round bwrap, whose own processes a command could otherwise make act for it.
    const start = (confinement: string[], mounts: string[]) =>
      [
        [launcher.path, ...keptCapabilities(), ...confinement],
        [program, ...isolation(launcher), ...outside, ...mounts],
        [launcher.path, ...inside, "--unmask"],
      ].flatMap((words) => [...words, "--"]);
    fault = await trial([...start([], []), "/bin/sh", "-c", ":"]);
    if (fault !== undefined) continue;
    return {
      name: "bubblewrap",
      canFreeze: true,
      lacks: lacksOf(launcher),
      wrap(boundary, { argv, env }, terms) {
        const isCovered = accessAt(launcher.path, layersOf(boundary)) === "none";
        const exposed = [...boundary.exposed, ...(isCovered ? [launcher.path] : [])];
        // Here-documents and `sort` need a temp folder. This one is private, and ends with the command.
        const temp = boundary.temp.length === 0 && { TMPDIR: "/dev/shm" };
        const mounts = mountsOf({ ...boundary, exposed });
        return {
          argv: [...start([...limiting(terms), ...confining(launcher, terms)], mounts), ...argv],
          env: { ...env, ...temp },
        };
      },
    };
  }
  return `bubblewrap does not work here (${fault})`;
}
