import { dirname } from "node:path";
import { kindOf } from "../base/files.ts";
import {
  type Backend,
  type Boundary,
  type Launch,
  type Layer,
  type Trial,
  accessAt,
  foldersToPin,
  isRoot,
  layersOf,
  rootCapabilities,
} from "./boundary.ts";

const ENV = "/usr/bin/env";
const SIGNALS = "INT,QUIT,TERM,HUP";

/** There is no `--die-with-parent`: what a command leaves running is the task host's to stop. */
const isolation = () => [
  ..."--ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-ipc".split(" "),
  // With all its capabilities, root could simply unmount what hides things.
  ...(isRoot()
    ? [
        "--cap-drop",
        "ALL",
        ...rootCapabilities.flatMap((name) => ["--cap-add", `CAP_${name.toUpperCase()}`]),
      ]
    : []),
];

function mountsOf(boundary: Boundary): string[] {
  const wanted = layersOf({ ...boundary, hidden: [...boundary.hidden, ...boundary.sockets] });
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

/** What goes before bwrap, and before the command inside it. */
interface Shield {
  before: string[];
  inside: string[];
}

/** Ctrl+C and TERM would kill bwrap before the command could clean up. Only GNU env can prevent it. */
const shields: Shield[] = [
  { before: [ENV, `--ignore-signal=${SIGNALS}`], inside: [ENV, `--default-signal=${SIGNALS}`] },
  { before: [], inside: [ENV] },
];

function wrap(program: string, shield: Shield, boundary: Boundary, launch: Launch): Launch {
  const { argv, env, mayLeaveSession } = launch;
  const bwrap = [
    program,
    ...isolation(),
    ...(boundary.network ? [] : ["--unshare-net"]),
    ...mountsOf(boundary),
  ];
  // Here-documents and `sort` need a temp folder. This one is private, and ends with the command.
  const temp = boundary.temp.length === 0 && { TMPDIR: "/dev/shm" };
  // In a session of its own, a command cannot signal bwrap by its group, and needs no slow shield.
  if (mayLeaveSession)
    return { argv: [...bwrap, "--new-session", "--", ...argv], env: { ...env, ...temp } };

  // Loading a locale is a third of what `env` costs. The command gets its own back.
  const ownLocale = env.LC_ALL === undefined ? ["-u", "LC_ALL"] : [`LC_ALL=${env.LC_ALL}`];
  return {
    argv: [...shield.before, ...bwrap, "--", ...shield.inside, ...ownLocale, ...argv],
    env: { ...env, LC_ALL: "C", ...temp },
  };
}

/** Returns the backend if `program` can make a sandbox here, or else why it cannot. */
export async function tryBubblewrap(program: string, trial: Trial): Promise<Backend | string> {
  let fault;
  for (const shield of shields) {
    const start = [...shield.before, program, ...isolation(), "--unshare-net"];
    fault = await trial([...start, "--", ...shield.inside, "/bin/sh", "-c", ":"]);
    if (fault !== undefined) continue;
    return {
      name: "bubblewrap",
      canFreeze: true,
      enforces:
        "confines writes, hides credentials and sockets, guards git's hooks and config, and can cut the network",
      wrap: (boundary, launch) => wrap(program, shield, boundary, launch),
    };
  }
  return `bubblewrap does not work here (${fault})`;
}
