import type { Result } from "../wire/methods/index.ts";
import type { Client } from "./client.ts";

/** More is asked for only once each of these has settled, so a slow view builds no backlog. */
interface PtyView {
  draw(screen: Result<"pty/screen">): Promise<unknown>;
  /** A character for each byte. A piece may end inside a UTF-8 sequence. */
  write(bytes: string): Promise<unknown>;
}

/** Gives a PTY's screen, then each later byte once, across reconnections, until it ends. */
export async function mirrorPty(client: Client, id: string, signal: AbortSignal, view: PtyView) {
  const screen = await client.persist("pty/screen", { id });
  if (signal.aborted) return;
  await view.draw(screen);
  for (let { cursor, ended } = screen; !ended;) {
    const next = await client.persist("pty/output", { id, cursor });
    if (signal.aborted) return;
    await view.write(atob(next.data));
    ({ cursor, ended } = next);
  }
}
