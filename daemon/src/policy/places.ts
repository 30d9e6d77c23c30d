// The parts of the file system that the policy and the sandbox treat specially. All are real paths.
import { homedir } from "node:os";
import { join, sep } from "node:path";
import type { Environment } from "#protocol";
import { memoize } from "../base/maps.ts";
import { against, isWithin, realPathOf } from "../base/real-path.ts";
import { projectOf } from "../base/repository.ts";
import type { Config } from "../config/schema.ts";
import { depthIn, dotFilesOf, isInDotFile } from "./home/dot-files.ts";
import { expandHome, homePaths } from "./home/paths.ts";

export { expandHome };

export interface Places {
  home: string;
  workspace: string;
  /** Where changes need no approval. It lacks a workspace that is a home folder or `/`. */
  writable: string[];
  temp: string[];
  /** The temp folders that hold neither the project nor a home, whose neighbours are not scratch. */
  scratch: string[];
  /** Credential stores, and what the user hid. */
  closed: string[];
  /** Those, and the home's dot files as the turn found them. */
  hidden: string[];
  /** The parts of hidden folders that may be read. Of the two lists, the deeper path wins. */
  exposed: string[];
  /** All that is spared among the home's dot files, with the caches that have yet to be made. */
  open: string[];
}

/** What a session's scope says about where it works. */
export interface WorkspaceSetup {
  workspace: string;
  env: Environment;
  config: Config;
}

/** Hidden though they lie in an open folder, or lead into the workspace. */
const credentialStores = [
  ".aws",
  ".azure",
  ".bash_history",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".config/chromium",
  ".config/gcloud",
  ".config/gh",
  ".config/git/credentials",
  ".config/google-chrome",
  ".docker/config.json",
  ".gem/credentials",
  ".git-credentials",
  ".gnupg",
  ".kube",
  ".local/share/gem/credentials",
  ".local/share/keyrings",
  ".local/share/uv/credentials",
  ".mozilla",
  ".netrc",
  ".orca",
  ".password-store",
  ".pgpass",
  ".pypirc",
  ".ssh",
  ".terraform.d/credentials.tfrc.json",
  ".vault-token",
  ".zsh_history",
  "Library/Application Support/Firefox",
  "Library/Application Support/Google/Chrome",
  "Library/Keychains",
  "snap/chromium",
  "snap/firefox",
];
const storeVariables = ["AWS_SHARED_CREDENTIALS_FILE", "GH_CONFIG_DIR", "GNUPGHOME", "KUBECONFIG"];
const orcasOpenFolders = ["skills", "plugins", "worktrees", "ripgrep"];
const systemStores = [
  ..."shadow shadow- gshadow gshadow- security/opasswd ssl/private".split(" "),
  ...["rsa", "ecdsa", "ed25519"].map((kind) => `ssh/ssh_host_${kind}_key`),
].map((name) => `/etc/${name}`);

function findPlaces({ workspace: given, env, config }: WorkspaceSetup): Places {
  const home = realPathOf(env.HOME || homedir());
  const workspace = realPathOf(given);
  const orcaHome = realPathOf(config.home);
  const real = (paths: (string | undefined)[] = []) => [
    ...new Set(
      paths.flatMap((path) => (path ? realPathOf(against(workspace, expandHome(path, home))) : [])),
    ),
  ];
  const temp = real([env.TMPDIR, "/tmp", "/var/tmp"]).filter(
    (path) => path !== home && path !== sep,
  );
  const kept = [workspace, projectOf(workspace), home, orcaHome];
  const writable = [
    ...(isWithin(home, workspace) ? [] : [workspace]),
    ...real(config.sandbox?.writable),
  ];
  const closed = real([
    orcaHome,
    ...homePaths(credentialStores, home, env),
    ...storeVariables.map((name) => env[name]),
    ...systemStores,
    ...(config.sandbox?.hidden ?? []),
  ]);
  const orcas = orcasOpenFolders.map((name) => join(orcaHome, name));
  const findLayers = () => {
    const setup = { home, env, workspace, orcaHome, writable: [...writable, ...temp], closed };
    const { hidden, exposed, open } = dotFilesOf(setup);
    return {
      hidden: [...new Set([...closed, ...hidden])],
      exposed: [...orcas, ...exposed],
      open: [...orcas, ...open],
    };
  };
  // They take a look round the home, which a turn's first request need not wait for.
  let layers: ReturnType<typeof findLayers> | undefined;
  return {
    home,
    workspace,
    writable,
    temp,
    scratch: temp.filter((folder) => !kept.some((path) => isWithin(path, folder))),
    closed,
    get hidden() {
      return (layers ??= findLayers()).hidden;
    },
    get exposed() {
      return (layers ??= findLayers()).exposed;
    },
    get open() {
      return (layers ??= findLayers()).open;
    },
  };
}

export const placesOf = memoize(findPlaces);

export const isWithinAny = (path: string, folders: string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

export function isHidden(path: string, { home, hidden, open }: Places): boolean {
  // These would show the environment of any of the user's processes.
  if (/^\/proc\/.*\/(environ|mem)$/.test(path)) return true;
  const closing = depthIn(path, hidden);
  // One that has appeared since the list was made is not in it.
  if (closing === 0) return isInDotFile(path, home) && !isWithinAny(path, open);
  return closing >= depthIn(path, open);
}

/** Where Orca, tmux, SSH agents, displays and the login session keep sockets and private files. */
const serviceFolder = /^\/run\/|\/(orca-(\d+|prompt-\w+)|tmux-\d+|ssh-\w{10,}|\.\w+-unix)(\/|$)/;

export const isScratch = (path: string, places: Places): boolean =>
  isWithinAny(path, places.scratch) && !serviceFolder.test(path);
