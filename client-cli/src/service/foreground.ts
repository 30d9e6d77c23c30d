// `orca daemon` keeps a daemon running rather than being one. A crash or an upgrade can then
// replace the daemon while the terminal, the service manager and the address stay as they are.
import { type Client, ErrorCode, OrcaError, codeOf } from "#protocol";
import { texts } from "#protocol/messages/cli/daemon";
import type { Context } from "../context.ts";
import { unless } from "../interruption.ts";
import { note, print, warn } from "../output.ts";

/** Resolves when the daemon is stopped, and rejects when it cannot be kept. */
function keep(client: Client, listenAt: string | undefined): Promise<void> {
  let address = listenAt;
  async function announce(): Promise<void> {
    const { version, pid, socket } = await client.request("daemon/status", {});
    const listener = address && (await client.request("daemon/listen", { address }));
    print(texts.listens({ version, pid, socket }));
    if (!listener) return;
    // A port that the system chose stays the same for the next daemon.
    address = listener.url;
    print(texts.remoteAddress({ address }));
    if (!listener.isLoopback) warn(texts.unencrypted());
  }

  return new Promise((resolve, reject) => {
    const onConnected = () =>
      void announce().catch((error: Error) => {
        if (codeOf(error) !== ErrorCode.disconnected) reject(error);
      });
    client.on("daemon/stopping", ({ handover }) => handover || resolve());
    client.onLinkChange((link) => {
      if (link.kind === "connected") onConnected();
      if (link.kind === "lost") reject(link.error);
    });
    onConnected();
  });
}

export async function runInForeground(context: Context, listenAt: string | undefined) {
  const { interruption } = context;
  const { asked, insisted } = interruption.defer();
  const client = await unless(asked, context.connect());
  try {
    await unless(asked, keep(client, listenAt));
    return note(texts.stopped());
  } catch (error) {
    if (!asked.aborted) throw error;
  }
  // A service manager's TERM is often half of a restart, so the work waits for the next daemon.
  const handover = interruption.cause === "SIGTERM";
  await unless(insisted, client.stopDaemon({ handover })).catch((error: unknown) => {
    if (codeOf(error) !== ErrorCode.conflict) throw error;
    throw new OrcaError(texts.staysInBackground());
  });
}
