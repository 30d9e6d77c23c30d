import type { Client } from "../client/client.ts";

/** A flood of output is looked at this often. */
const FRAME_MS = 30;

/** Calls `show` with each new state of a PTY's screen, until it ends or `signal` aborts. */
export async function followScreen(
  client: Client,
  id: string,
  signal: AbortSignal,
  show: (text: string) => void,
): Promise<void> {
  for (let after: number | undefined; ;) {
    const { text, cursor, ended } = await client.persist("pty/screen", { id, after });
    if (signal.aborted) return;
    show(text);
    if (ended) return;
    after = cursor;
    await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
  }
}
