// The parts of the file system that the policy and the sandbox treat specially. All are real paths.
import { homedir } from "node:os";
import { join, sep } from "node:path";
import type { Environment } from "#protocol";
import { against, isWithin, realPathOf } from "../base/real-path.ts";
import { projectOf } from "../base/repository.ts";
import type { Config } from "../config/schema.ts";

export interface Places {
  home: string;
  workspace: string;
  /** Where changes need no approval. It lacks a workspace that is a home folder or `/`. */
  writable: string[];
  temp: string[];
  /** The temp folders that hold neither the project nor a home, whose neighbours are not scratch. */
  scratch: string[];
  /** Credential stores, and what the user hid. */
  hidden: string[];
  /** The parts of the Orca home that hold no credentials. */
  exposed: string[];
}

/** What a session's scope says about where it works. */
export interface Site {
  workspace: string;
  env: Environment;
  config: Config;
}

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
  ".local/share/keyrings",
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
];
const storeVariables = ["AWS_SHARED_CREDENTIALS_FILE", "GH_CONFIG_DIR", "GNUPGHOME", "KUBECONFIG"];
const systemStores = ["/etc/shadow", "/etc/gshadow", "/etc/ssl/private"];

export const expandHome = (path: string, home: string): string =>
  path.replace(/^~(?=\/|$)/, () => home);

function findPlaces({ workspace: given, env, config }: Site): Places {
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
  return {
    home,
    workspace,
    writable: [
      ...(isWithin(home, workspace) ? [] : [workspace]),
      ...real(config.sandbox?.writable),
    ],
    temp,
    scratch: temp.filter((folder) => !kept.some((path) => isWithin(path, folder))),
    hidden: real([
      orcaHome,
      ...credentialStores.map((store) => join(home, store)),
      ...storeVariables.map((name) => env[name]),
      ...systemStores,
      ...(config.sandbox?.hidden ?? []),
    ]),
    exposed: ["skills", "plugins", "worktrees", "ripgrep"].map((name) => join(orcaHome, name)),
  };
}

const known = new WeakMap<Site, Places>();

export function placesOf(site: Site): Places {
  const places = known.get(site) ?? findPlaces(site);
  known.set(site, places);
  return places;
}

export const isWithinAny = (path: string, folders: string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

export function isHidden(path: string, { hidden, exposed }: Places): boolean {
  // These would show the environment of any of the user's processes.
  if (/^\/proc\/.*\/(environ|mem)$/.test(path)) return true;
  const opening = exposed.find((folder) => isWithin(path, folder));
  return hidden.some((store) => isWithin(path, store) && !(opening && isWithin(opening, store)));
}

/** Where Orca, tmux, SSH agents, displays and the login session keep sockets and private files. */
const serviceFolder = /^\/run\/|\/(orca-(\d+|prompt-\w+)|tmux-\d+|ssh-\w{10,}|\.\w+-unix)(\/|$)/;

export const isScratch = (path: string, places: Places): boolean =>
  isWithinAny(path, places.scratch) && !serviceFolder.test(path);
