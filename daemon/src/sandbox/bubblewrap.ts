// bubblewrap makes the namespaces. The launcher makes the mounts in them, many times faster, unless
// the machine lets only bubblewrap do that. There is no `--die-with-parent`: what a command leaves
// running is the task host's to stop.
import { type Environment, definedVariables } from "#protocol";
import {
  type Backend,
  type Boundary,
  type Trial,
  accessAt,
  isRoot,
  layersOf,
  rootCapabilities,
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
import { inBubblewrapsWords, mountsOf } from "./mounts.ts";

/** Options for bubblewrap, and for the launcher inside it. */
type Words = [outside: string[], inside: string[]];
type Mounter = (boundary: Boundary, launcher: LinuxLauncher) => Words;

const adding = (capabilities: string[]) => capabilities.flatMap((name) => ["--cap-add", name]);
const bindingProcesses = () => ownProcesses().flatMap((path) => ["--bind", path, path]);

const ownDevices = [
  ..."--tmpfs /dev --dir /dev/shm --devpts /dev/pts --symlink pts/ptmx /dev/ptmx".split(" "),
  ...devices.flatMap((path) => ["--dev-bind", path, path]),
  ..."--symlink /proc/self/fd /dev/fd".split(" "),
  ...["in", "out", "err"].flatMap((name, fd) => ["--symlink", `fd/${fd}`, `/dev/std${name}`]),
];

const byLauncher: Mounter = (boundary) => [
  ["--dev-bind", "/", "/", ...adding(isRoot() ? [] : ["CAP_SYS_ADMIN"])],
  [...ownDevices, ...bindingProcesses(), ...mountsOf(boundary).flat(), "--mount"],
];

const byBubblewrap: Mounter = (boundary, { path, fault }) => {
  const isCovered = accessAt(path, layersOf(boundary)) === "none";
  const exposed = [...boundary.exposed, ...(isCovered ? [path] : [])];
  // Where signals are supervised there is no pid namespace, so one command can end another's server.
  const apart = [
    "--unshare-pid",
    "--proc",
    "/proc",
    ...(isRoot() ? ["--remount-ro", "/proc"] : []),
  ];
  const outside = [
    ..."--ro-bind / / --dev /dev".split(" "),
    ...(fault ? apart : bindingProcesses()),
    // With all its capabilities, root could simply unmount what hides things.
    ...(isRoot() ? ["--cap-drop", "ALL", ...adding(Object.keys(rootCapabilities))] : []),
    ...inBubblewrapsWords(mountsOf({ ...boundary, exposed })),
  ];
  return [outside, []];
};

/** A pid namespace has a first process of bubblewrap's, which would keep what the launcher gives up. */
const mountersFor = ({ fault }: LinuxLauncher) =>
  fault ? [byBubblewrap] : [byLauncher, byBubblewrap];

/**
 * Root has no user namespace to keep it out of another command's /proc folder, and so out of that
 * one's mounts. Any Landlock rule does that, or else a namespace in which root is the only user.
 */
const separations = (): Words[] =>
  isRoot()
    ? [
        [[], ["--rw", "/", "--landlock"]],
        [["--unshare-user"], []],
      ]
    : [[[], []]];

/**
 * bubblewrap starts outside the sandbox, and in the workspace, where a relative or empty part of
 * `LD_LIBRARY_PATH` would load a command's library into it. So it only passes these on.
 */
const isForLoader = (name: string) => name.startsWith("LD_");
const passingOn = (env: Environment) =>
  Object.entries(env).flatMap((pair) => (isForLoader(pair[0]) ? ["--setenv", ...pair] : []));

/** With a folder to hide, so that a trial makes each kind of mount. */
const trialBoundary: Boundary = {
  writable: [],
  temp: ["/tmp"],
  frozen: [],
  hidden: ["/sys"],
  exposed: [],
  sockets: [],
};

/** Returns the backend if `program` can make a sandbox here, or else why it cannot. */
export async function tryBubblewrap(
  program: string,
  launcher: LinuxLauncher,
  trial: Trial,
): Promise<Backend | string> {
  let fault;
  const ways = separations().flatMap((apart) =>
    mountersFor(launcher).map((mounter) => ({ apart, mounter })),
  );
  for (const { apart, mounter } of ways) {
    // The supervisor goes round bwrap, whose own processes a command could otherwise make act for it.
    const launch = [launcher.path, ...keptCapabilities()];
    const within = (boundary: Boundary) => {
      const [outside, inside] = mounter(boundary, launcher);
      const inner = [...launch, ...inside, ...apart[1], "--unmask", "--"];
      return ["--unshare-ipc", ...apart[0], ...outside, "--", ...inner];
    };
    fault = await trial([...launch, "--", program, ...within(trialBoundary), "/bin/sh", "-c", ":"]);
    if (fault !== undefined) continue;
    return {
      name: "bubblewrap",
      canFreeze: true,
      lacks: lacksOf(launcher),
      enclose(boundary) {
        const words = within(boundary);
        const limiting = limiter();
        // Here-documents and `sort` need a temp folder. This one is private, and ends with the command.
        const temp = boundary.temp.length === 0 && { TMPDIR: "/dev/shm" };
        return ({ argv, env }, restrictions) => {
          const outer = [
            ...launch,
            ...limiting(restrictions),
            ...confining(launcher, restrictions),
            "--",
          ];
          return {
            argv: [...outer, program, ...passingOn(env), ...words, ...argv],
            env: { ...definedVariables(env, (name) => !isForLoader(name)), ...temp },
          };
        };
      },
    };
  }
  return `bubblewrap does not work here (${fault})`;
}
