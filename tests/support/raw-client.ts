// A client that speaks to the daemon's own socket byte by byte, as a faulty program might.
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { afterTest } from "./cleanup.ts";
import { until } from "./script.ts";

export const frame = (id, method, params = {}) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;

export const hello = (token, protocolVersion = 1) => ({
  protocolVersion,
  client: { name: "test", version: "1" },
  token,
});

/** Requests and answers over any transport: call `receive` with each line that arrives. */
export function conversation(send) {
  const messages = [];
  let lastId = 0;
  return {
    messages,
    receive: (line) => void messages.push(JSON.parse(line)),
    /** Resolves with the whole response. */
    ask(method, params) {
      const id = ++lastId;
      send(frame(id, method, params));
      return until(() => messages.find((message) => message.id === id), `the answer to ${method}`);
    },
  };
}

export async function rawClient(world, { initialise = true } = {}) {
  await world.ok(["daemon", "start"]);
  const token = (await world.ok(["daemon", "token"])).trim();
  const { socket: path, pid } = await world.json(["daemon", "status"]);
  const socket = connect(path).on("error", () => {});
  afterTest(() => socket.destroy());
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "connect");
  const talk = conversation((line) => socket.write(line));
  const lines = createInterface({ input: socket })
    .on("line", talk.receive)
    .on("error", () => {});
  if (initialise) await talk.ask("initialize", hello(token));
  return { ...talk, socket, closed, token, pid, stopReading: () => lines.close() };
}
