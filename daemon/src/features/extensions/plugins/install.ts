// Puts plugins into the Orca home, and takes them out.
import { cp, lstat, mkdir, mkdtemp, rename, rm, symlink } from "node:fs/promises";
import { basename, join } from "node:path";
import { type Environment, ErrorCode, OrcaError, type Params } from "#protocol";
import { pluginMessages } from "#protocol/messages/daemon/plugins";
import { oneAtATime } from "../../../base/async.ts";
import type { Children } from "../../../base/children.ts";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { dataFolderOf, pluginsFolderOf } from "./catalog.ts";
import { type Contents, PLUGIN_NAME } from "./manifest.ts";

const CLONE_TIMEOUT_MS = 120_000;

interface Installer {
  home: string;
  children: Children;
  env: Environment;
  /** Reads a plugin's folder, and throws if anything is wrong with it. */
  validate: (root: string) => Promise<Contents>;
}

export const isGitUrl = (source: string): boolean =>
  /^((https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)/.test(source);

/** A link whose target has gone counts, so that it can be removed. */
const isThere = (path: string) => lstat(path).then(Boolean, () => false);

async function clone({ home, children, env }: Installer, url: string, into: string) {
  const { exitCode, stderr, timedOut } = await children.run({
    argv: ["git", "clone", "--quiet", "--depth=1", "--", url, into],
    cwd: home,
    env: { ...env, GIT_TERMINAL_PROMPT: "0" },
    timeoutMs: CLONE_TIMEOUT_MS,
  });
  const cause = timedOut
    ? pluginMessages.cloneTooSlow()
    : (stderr.toString().trim().split("\n", 1)[0] ?? "");
  if (exitCode !== 0) throw new OrcaError(pluginMessages.cloneFailed({ cause }));
  await rm(join(into, ".git"), { recursive: true });
}

async function stage(installer: Installer, source: string, link: boolean, staged: string) {
  if (isGitUrl(source)) {
    if (link) throw new OrcaError(pluginMessages.onlyFolderLinks());
    await clone(installer, source, staged);
    return installer.validate(staged);
  }
  const folder = realPathOf(source);
  const contents = await installer.validate(folder);
  if (link && isWithin(folder, realPathOf(pluginsFolderOf(installer.home))))
    throw new OrcaError(pluginMessages.amongInstalled({ source }));
  if (link) await symlink(folder, staged, "junction");
  else
    await cp(folder, staged, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => basename(path) !== ".git",
    });
  // A link that led out of the folder may lead nowhere from the copy.
  return link ? contents : installer.validate(staged);
}

/** The plugin appears by a rename, so no session sees half of one. A folder's `source` is absolute. */
export async function install(
  installer: Installer,
  { source, link = false, replace = false }: Params<"plugins/install">,
): Promise<Contents> {
  const folder = pluginsFolderOf(installer.home);
  await mkdir(folder, { recursive: true });
  const scratch = await mkdtemp(join(folder, ".install-"));
  try {
    const contents = await stage(installer, source, link, join(scratch, "new"));
    const root = join(folder, contents.name);
    await oneAtATime(root, async () => {
      if (await isThere(root)) {
        if (!replace) throw new OrcaError(pluginMessages.installed({ name: contents.name }));
        await rename(root, join(scratch, "old"));
      }
      await rename(join(scratch, "new"), root);
    });
    return { ...contents, root };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Returns the folder of its data, if that is kept. A linked plugin loses only its link. */
export async function uninstall(
  home: string,
  { name, purge }: Params<"plugins/uninstall">,
): Promise<string | undefined> {
  const [root, data] = [join(pluginsFolderOf(home), name), dataFolderOf(home, name)];
  const isKnown = (await isThere(root)) || (purge && (await isThere(data)));
  if (!PLUGIN_NAME.test(name) || !isKnown)
    throw new OrcaError(pluginMessages.notInstalled({ name }), ErrorCode.notFound);
  for (const path of purge ? [root, data] : [root])
    await rm(path, { recursive: true, force: true });
  return (await isThere(data)) ? data : undefined;
}
