import { Readable, Writable } from "node:stream";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import { createAgent } from "../acp/agent.ts";
import { command } from "../command.ts";

export const acp = command({
  async run(_args, context) {
    const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
    const stream = ndJsonStream(Writable.toWeb(process.stdout), input);
    await createAgent(context).connect(stream).closed;
  },
});
