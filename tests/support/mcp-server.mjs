// A stdio MCP server that misbehaves on request. It logs what it receives to $LOG.
import { appendFileSync, existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { LOG, NO_HINTS, WAIT_FOR, PADDING = 0 } = process.env;
const log = (line) => LOG && appendFileSync(LOG, `${line}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const said = (text) => ({ content: [{ type: "text", text }] });
const tool = (name, more) => ({
  name,
  description: name,
  inputSchema: { type: "object" },
  annotations: NO_HINTS ? undefined : { destructiveHint: false },
  ...more,
});

const pages = [
  [
    tool("whoami", {
      annotations: { readOnlyHint: true },
      description: "x".repeat(Number(PADDING)),
    }),
    tool("crash"),
    tool("hang"),
    tool("grow"),
    tool("ask"),
    tool("wipe", { annotations: { destructiveHint: true } }),
  ],
  [
    tool("a.b"),
    tool("a_b"),
    tool("long".repeat(30)),
    tool("broken", { inputSchema: { properties: { x: { $ref: "#/nowhere" } } } }),
    tool("typed", {
      inputSchema: {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        properties: {
          n: { $ref: "#/$defs/n" },
          s: { type: "string", format: "odd", pattern: "(?i)a" },
        },
        $defs: { n: { type: "integer" } },
      },
    }),
  ],
];

const waiting = new Map();
const form = {
  type: "object",
  required: ["age", "colour"],
  properties: {
    age: { type: "integer", minimum: 0 },
    colour: { type: "string", oneOf: [{ const: "#f00", title: "Red" }] },
    nickname: { type: "string" },
  },
};

const tools = {
  whoami: () => said(JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env })),
  crash() {
    console.error("out of cheese");
    process.exit(7);
  },
  hang: () => new Promise(() => {}),
  grow() {
    pages[0] = [...pages[0].filter(({ name }) => name !== "wipe"), tool("sprout")];
    send({ method: "notifications/tools/list_changed" });
    return said("grown");
  },
  ask() {
    const id = `ask-${waiting.size}`;
    send({
      id,
      method: "elicitation/create",
      params: { message: "Who are you?", requestedSchema: form },
    });
    return new Promise((resolve) =>
      waiting.set(id, (answer) => resolve(said(JSON.stringify(answer)))),
    );
  },
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "odd", version: "1" },
  }),
  // The second page names itself as the next.
  "tools/list": ({ cursor }) => ({ tools: pages[cursor ? 1 : 0], nextCursor: "2" }),
  "tools/call": ({ name }) => tools[name]?.() ?? said(`ran ${name}`),
};

log("start");
console.log("A banner that is not JSON");
while (WAIT_FOR && !existsSync(WAIT_FOR)) await sleep(20);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {}, result, error } = JSON.parse(line);
  log(`${method} ${params.name ?? ""}`.trim());
  if (!method) waiting.get(id)(result ?? error);
  else if (id !== undefined)
    void Promise.resolve(methods[method](params)).then((value) => send({ id, result: value }));
}
process.exit(0);
