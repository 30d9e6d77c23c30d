// The SDK's own stdio transport spawns from this process. This one goes through the task host.
import { deserializeMessage, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { MAX_FRAME_BYTES, readLines } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import type { ChildSpec, Children, DuplexChild } from "../base/children.ts";
import type { Phrase } from "../base/phrases.ts";

const KEPT_NOISE_LENGTH = 2000;
/** The protocol asks a server to exit when its input ends. Signals come after this long. */
const EXIT_GRACE_MS = 500;

export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, once it is. */
  ending: Phrase | undefined;
  /** The end of its stderr, and of whatever on its stdout was no message. */
  noise = "";
  private child: Promise<DuplexChild> | undefined;

  constructor(
    private readonly children: Children,
    private readonly spec: ChildSpec,
  ) {}

  async start(): Promise<void> {
    const { stdin, stdout, stderr, exited } = await (this.child = this.children.open(this.spec));
    stdin.on("error", () => {}); // Its exit says more than a broken pipe does.
    stderr.setEncoding("utf8").on("data", (text: string) => this.hear(text));
    readLines(
      stdout,
      { maxFrameBytes: MAX_FRAME_BYTES },
      (line) => this.receive(line),
      () => {
        this.ending = mcpMessages.oversizedMessage({ limit: MAX_FRAME_BYTES / 2 ** 20 });
        void this.close();
      },
    );
    void Promise.allSettled([finished(stdout), finished(stderr)]).then(async () => {
      const { exitCode, signal } = await exited;
      this.ending ??=
        exitCode === null
          ? signal
            ? mcpMessages.endedBySignal({ signal })
            : mcpMessages.crashed()
          : mcpMessages.exited({ exitCode });
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    (await this.child)?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const child = await this.child?.catch(() => undefined);
    if (!child) return;
    child.stdin.end();
    await Promise.race([child.exited, sleep(EXIT_GRACE_MS)]);
    await child.stop();
  }

  private receive(line: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch {
      return this.hear(`${line}\n`);
    }
    this.onmessage?.(message);
  }

  private hear(text: string): void {
    this.noise = (this.noise + text).slice(-KEPT_NOISE_LENGTH);
  }
}
