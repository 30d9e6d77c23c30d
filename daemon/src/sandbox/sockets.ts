// The sockets through which a command could have work done outside.
import { isAbsolute, join } from "node:path";
import type { Environment } from "#protocol";
import { realPathOf } from "../base/real-path.ts";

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
