// Why the daemon cannot be reached, or is no longer.
import { defineTexts } from "../message.ts";

export const connectionTexts = defineTexts("common.connection", {
  daemonStopped: "The daemon was stopped.",
  clientClosed: "The client was closed.",
  lost: "The connection to the daemon was lost.",
  sessionDeleted: "The session was deleted.",
  notFollowed: "The session is no longer followed.",
  frameNotJson: "The frame is not JSON.",
  frameNotRpc: "The frame is not one JSON-RPC 2.0 message.",
  frameTooLarge: "A frame may be at most {bytes} bytes.",
  tokenUnreadable:
    "A daemon runs, but its token cannot be read from {path} ({code}). If it was deleted, kill the pid that `orca daemon logs` shows.",
  unreachableAt: "Cannot reach the daemon at {path}: {cause}",
  stuck:
    "The daemon has not answered for {seconds} s. `orca daemon logs` shows its pid; `kill -9` of it loses no work.",
  endedAtStart: "The daemon ended as it started ({cause}).",
  otherProtocol: "The daemon ({version}) does not speak this client's protocol. Upgrade Orca.",
  nobodyListens: "No daemon listens at {path}.",
  didNotStart: "The daemon did not start. See `orca daemon logs`.",
  unreachable: "Cannot reach {address}: {cause}",
  noSsh: "Cannot run ssh: {cause}",
  notOnRemotePath: "`orca` is not on the PATH that ssh commands get there.",
  sshEnded: "ssh ended without an answer.",
  sshWithPath: "An ssh:// address takes no path. Name the folder with --cwd.",
  notRemoteAddress: 'A remote address is ws://HOST:PORT or ssh://HOST, not "{address}".',
  noToken: "Set ORCA_REMOTE_TOKEN to what `orca daemon token` prints on the daemon's machine.",
  nothingToStart:
    "No daemon runs, and there is no Orca to start one from. Install it beside this program, or put `orca` on the PATH.",
  folderNotPrivate: "{folder} is not private to you. Remove it, or use a shorter ORCA_HOME.",
  notListenAddress: 'The address to listen at is PORT or ws://HOST:PORT, not "{address}".',
});
