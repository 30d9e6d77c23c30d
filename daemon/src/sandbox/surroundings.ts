// What git needs outside the workspace, and what there would let a command out.
import { isAbsolute, join, sep } from "node:path";
import type { Environment } from "#protocol";
import { ensureFolder, namesIn } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { mainCheckoutOf, repositoryOf } from "../base/repository.ts";

/** The folders that a commit writes, and the files in them that decide what git runs. */
export function prepareGitFolders(workspace: string): { writable: string[]; frozen: string[] } {
  const repository = repositoryOf(workspace);
  if (repository?.root !== workspace) return { writable: [], frozen: [] };
  const { gitDir, commonDir } = repository;
  const dotGit = join(workspace, ".git");
  // A command can write these pointers, so they open only a folder that is plainly this checkout's.
  const isSubmodule = gitDir.includes(`${sep}.git${sep}modules${sep}`);
  const own = mainCheckoutOf(repository)
    ? commonDir
    : isSubmodule || gitDir === dotGit
      ? gitDir
      : undefined;
  if (!own) return { writable: [], frozen: [dotGit] };

  ensureFolder(join(own, "hooks"));
  const inEach = (parent: string, names: string[]) =>
    namesIn(join(own, parent)).flatMap((entry) =>
      names.map((name) => join(own, parent, entry, name)),
    );
  return {
    writable: own === dotGit ? [] : [own],
    frozen: [
      ...["hooks", "config", "config.worktree"].map((name) => join(own, name)),
      ...inEach("modules", ["hooks", "config"]),
      ...(gitDir === dotGit
        ? []
        : [dotGit, join(gitDir, "commondir"), join(gitDir, "config.worktree")]),
    ],
  };
}

/** Container engines, the system and session buses, terminal multiplexers, displays and key agents. */
export function socketsOf(home: string, env: Environment): string[] {
  const uid = process.getuid?.();
  const unixPath = (address = "") => /^unix:(?:\/\/|path=)([^,;]+)/.exec(address)?.[1];
  const sockets = [
    ...["docker.sock", "docker", "containerd", "podman", "crio", "libvirt", "lxd", "incus"].map(
      (name) => `/var/run/${name}`,
    ),
    ...["dbus", "systemd/private", "snapd.socket", "screen", `user/${uid}`].map(
      (name) => `/run/${name}`,
    ),
    ...[".docker/run", ".docker/desktop", ".colima", ".orbstack/run", ".screen"].map((name) =>
      join(home, name),
    ),
    `/tmp/tmux-${uid}`,
    "/tmp/.X11-unix",
    env.TMUX_TMPDIR && join(env.TMUX_TMPDIR, `tmux-${uid}`),
    env.TMUX?.split(",")[0],
    env.SSH_AUTH_SOCK,
    env.VSCODE_IPC_HOOK_CLI,
    env.VSCODE_GIT_IPC_HANDLE,
    unixPath(env.DOCKER_HOST),
    unixPath(env.DBUS_SESSION_BUS_ADDRESS),
  ];
  return [
    ...new Set(sockets.flatMap((path) => (path && isAbsolute(path) ? realPathOf(path) : []))),
  ];
}
