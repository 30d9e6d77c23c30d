import { type Backend, type Boundary, type Trial, foldersToPin, layersOf } from "./boundary.ts";

const PROGRAM = "/usr/bin/sandbox-exec";

const base = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|fd/[0-9]+|dtracehelper)$"))',
  // Each of these would have a program outside the sandbox do the work.
  "(deny appleevent-send lsopen job-creation)",
];

/** In a profile the last matching rule wins. Paths go in as parameters, and so need no quoting. */
export function seatbeltArguments(boundary: Boundary): string[] {
  const paths: string[] = [];
  const param = (path: string) => `(param "P${paths.push(path) - 1}")`;
  const layers = layersOf(boundary);
  const rules = layers.map(({ path, access }) => {
    const under = `(subpath ${param(path)})`;
    const [read, write] = [access !== "none", access === "write"].map((may) =>
      may ? "allow" : "deny",
    );
    return `(${read} file-read-data ${under}) (${write} file-write* ${under})`;
  });
  const pins = foldersToPin(layers).map(
    (path) => `(deny file-write-unlink (literal ${param(path)}))`,
  );
  const network = boundary.network
    ? [...boundary.sockets, ...boundary.hidden].map(
        (path) => `(deny network-outbound (remote unix-socket (subpath ${param(path)})))`,
      )
    : ["(deny network*)"];
  const profile = [...base, ...rules, ...pins, ...network].join("\n");
  return ["-p", profile, ...paths.map((path, index) => `-DP${index}=${path}`)];
}

/** Returns the backend if macOS accepts Orca's kind of profile, or else why it does not. */
export async function trySeatbelt(trial: Trial): Promise<Backend | string> {
  const start = (boundary: Boundary) => [PROGRAM, ...seatbeltArguments(boundary), "--"];
  const [temp, hidden] = [["/private/tmp"], ["/private/tmp/orca/trial"]];
  const sample = {
    writable: [],
    temp,
    frozen: [],
    hidden,
    exposed: [],
    sockets: [],
    network: true,
  };
  const fault = await trial([...start(sample), "/usr/bin/true"]);
  if (fault !== undefined) return `Seatbelt does not work here (${fault})`;
  return {
    name: "Seatbelt",
    canFreeze: true,
    enforces:
      "confines writes, hides credentials and sockets, guards git's hooks and config, and can cut the network",
    wrap: (boundary, { argv, env }) => ({ argv: [...start(boundary), ...argv], env }),
  };
}
