// The Unix sockets that a command may reach, and those through which it could have work done outside.
import { isAbsolute, join } from "node:path";
import type { Environment } from "#protocol";
import { isWithin, realPathOf } from "../base/real-path.ts";
import type { NetworkPolicy } from "./network/policy.ts";

/** These patterns are also given to Seatbelt, so they keep to POSIX's syntax. */
export const socketPatterns = {
  /** Wherever they are: databases, and the services that name users and groups. */
  open: [
    "/\\.s\\.PGSQL\\.[0-9]+$",
    "/(mysql|mariadb|redis|valkey|mongod|memcached)[^/]*\\.sock(et)?$",
    "^/var/lib/sss/pipes/nss$",
    "^/run/systemd/userdb/",
  ],
  /** Even in the workspace or a temp folder, where these programs keep them. */
  closed: [
    "/(docker|podman|containerd|buildkitd)[^/]*\\.sock$",
    "/(tmux-[0-9]+|screen|zellij[^/]*|ssh-[A-Za-z0-9]+|gpg-[^/]+|\\.[A-Za-z0-9]+-unix|orca-[0-9]+)/",
    "/(dbus-|vscode-|nvim|emacs[0-9]|kitty|wezterm|Alacritty|com\\.apple\\.launchd|S\\.gpg-agent)",
    "/fsmonitor--daemon\\.ipc$",
  ],
};

const matchesAny = (path: string, patterns: string[]) =>
  patterns.some((pattern) => new RegExp(pattern).test(path));

export function isClosedSocket(path: string, { open, closed }: NetworkPolicy["sockets"]): boolean {
  const folder = open.find((each) => isWithin(path, each));
  // A worktree lies in the Orca home, and a project's own folder may be called anything.
  const closes = (each: string) =>
    isWithin(path, each) && !(folder && folder !== each && isWithin(folder, each));
  return closed.some(closes) || matchesAny(path.slice(folder?.length), socketPatterns.closed);
}

export const mayReachSocket = (path: string, sockets: NetworkPolicy["sockets"]): boolean =>
  !isClosedSocket(path, sockets) &&
  (sockets.open.some((each) => isWithin(path, each)) || matchesAny(path, socketPatterns.open));

/** Container engines, the system and session buses, terminal multiplexers, displays and key agents. */
export function socketsOf(home: string, env: Environment): string[] {
  const uid = process.getuid?.();
  const unixPath = (address = "") => /^unix:(?:\/\/|path=)?([^,;]+)/.exec(address)?.[1];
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
    env.GPG_AGENT_INFO?.split(":")[0],
    env.VSCODE_IPC_HOOK_CLI,
    env.VSCODE_GIT_IPC_HANDLE,
    env.NVIM,
    ...[env.DOCKER_HOST, env.CONTAINER_HOST, env.DBUS_SESSION_BUS_ADDRESS, env.KITTY_LISTEN_ON].map(
      unixPath,
    ),
  ];
  return [
    ...new Set(sockets.flatMap((path) => (path && isAbsolute(path) ? realPathOf(path) : []))),
  ];
}
