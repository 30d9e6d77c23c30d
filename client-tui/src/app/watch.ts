import type { Client, Notification } from "#protocol";

/** Reports each change to any session, across reconnections, until `signal` aborts. */
export async function watchSessions(
  client: Client,
  signal: AbortSignal,
  onChange: (change: Notification<"session/changed">) => void,
): Promise<void> {
  const subscribe = async () => {
    const { sessions } = await client.persist("session/watch", {});
    if (!signal.aborted) for (const session of sessions) onChange({ session });
  };
  const stops = [
    client.on("session/changed", onChange),
    // If this fails the link is lost, which the app reports.
    client.onLinkChange(({ kind }) => kind === "connected" && void subscribe().catch(() => {})),
  ];
  for (const stop of stops) signal.addEventListener("abort", stop);
  await subscribe();
}
