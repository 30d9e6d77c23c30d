// What a whole `orca exec` costs when the daemon is running, against the least that Node could take.
import { say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, medianTime, nodeStartTime, report, scaled } from "./support.ts";

/** Asks for a reply, and throws its bytes away unread. */
const DRAIN = `
const { port } = new URL(process.env.ORCA_BASE_URL);
const tools = [{ type: "function", function: { name: "tool", parameters: { type: "object" } } }];
const messages = [{ role: "user", content: "go" }];
const body = JSON.stringify({ model: "deepseek-flash", stream: true, messages, tools });
const head = "POST /chat/completions HTTP/1.1\\r\\nhost: fake\\r\\nconnection: close\\r\\ncontent-length: ";
const socket = require("net").connect(port, "127.0.0.1");
socket.write(head + body.length + "\\r\\n\\r\\n" + body);
socket.resume().on("end", () => console.log(socket.bytesRead));
`;

await benchmark("One reply", async () => {
  const w = await createWorld();
  await w.ok(["exec", "--yolo", "go"]);
  const floor = await nodeStartTime();
  const time = await medianTime(21, () => w.ok(["exec", "--yolo", "go"]));
  report("`orca exec`, whole process", time, "ms");
  report("  against `node -e 0`", time / floor, "x", { atMost: 4 });
});

await benchmark("A long reply in one burst", async () => {
  const chunks = Array.from({ length: scaled(20_000) }, (_, n) => `word${n} `);
  const w = await createWorld({ script: () => say(chunks) });
  const answer = `${chunks.join("")}\n`;
  async function read() {
    if ((await w.ok(["exec", "--yolo", "go"])) !== answer) throw new Error("The reply changed.");
  }
  async function drain() {
    const bytes = Number(await w.ok(["-e", DRAIN], { command: process.execPath }));
    if (!(bytes > answer.length)) throw new Error(`No reply came: ${w.model.refusals.join()}`);
  }
  await read();
  const [floor, time] = [await medianTime(11, drain), await medianTime(11, read)];
  report("A script that only drains the socket", floor, "ms");
  report(`\`orca exec\` on ${chunks.length} chunks`, time, "ms");
  report("  against that script", time / floor, "x", { atMost: 3 });
});
