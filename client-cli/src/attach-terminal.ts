// Joins this terminal to one of the daemon's, byte for byte.
import { type Client, OrcaError } from "#protocol";
import { mirrorPty } from "#protocol/client/pty";
import { texts } from "#protocol/messages/cli/terminal";
import { type Interruption, unless } from "./interruption.ts";

/* oxlint-disable no-control-regex */
/** Ctrl+], also as a program that has asked for the kitty protocol or modifyOtherKeys gets it. */
const detachKey = /\x1d|\x1b\[(93;5u|27;5;93~)/;
/** The task host's emulator answers these. A second answer, from here, would arrive as typing. */
const answeredQueries = /\x1b\[(>?0?c|[56]n|\?6n|\??\d+\$p)/g;
/* oxlint-enable no-control-regex */

const CLEAR = "\x1b[H\x1b[2J";
/** Undoes what a full-screen program may have set: screen, mouse, paste, keys, margins and colours. */
const RESTORE =
  "\x1b7\x1b[?1047l\x1b[r\x1b8\x1b[?1;1000;1002;1003;1004;1006;2004l\x1b[?7;25h\x1b>\x1b[<u\x1b[>4m\x1b[0m\r\n";
const MAX_CELLS = 1000;

const write = (bytes: Buffer | string) =>
  new Promise((resolve) => process.stdout.write(bytes, resolve));

const mirror = (client: Client, id: string, signal: AbortSignal) =>
  mirrorPty(client, id, signal, {
    draw: ({ redraw }) => write(CLEAR + redraw),
    write: (bytes) => write(Buffer.from(bytes.replaceAll(answeredQueries, ""), "latin1")),
  });

export async function attachTerminal(client: Client, id: string, interruption: Interruption) {
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY) throw new OrcaError(texts.needsTerminal());
  // This refuses a task's id: a model's command must never write straight to a person's terminal.
  await client.persist("terminal/wait", { id, for: "exit", timeoutMs: 0 });

  const left = new AbortController();
  const cells = (count: number) => Math.min(MAX_CELLS, Math.max(2, count || 80));
  const fit = () =>
    client.persist("pty/resize", { id, columns: cells(stdout.columns), rows: cells(stdout.rows) });
  // Keys for a terminal that has just ended, or a daemon that is restarting, are dropped.
  const ignore = () => {};
  const type = (typed: string) => {
    const [keys = ""] = typed.split(detachKey);
    const sent = keys ? client.request("pty/type", { id, keys }).catch(ignore) : undefined;
    if (keys !== typed) void Promise.resolve(sent).then(() => left.abort());
  };
  await fit();
  interruption.defer().asked.addEventListener("abort", () => left.abort());
  stdout.on("resize", () => void fit().catch(ignore));
  stdin.setRawMode(true).setEncoding("utf8").on("data", type);
  try {
    await unless(left.signal, mirror(client, id, left.signal));
  } catch (error) {
    if (!left.signal.aborted) throw error;
  } finally {
    stdin.setRawMode(false).pause();
    await write(RESTORE);
  }
  return { id, detached: left.signal.aborted };
}
