import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "chai";
import { ErrorCode, MAX_FRAME_BYTES } from "#protocol";
import { memoryOf } from "./support/processes.ts";
import { conversation, frame, hello, rawClient } from "./support/raw-client.ts";
import { call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const MIB = 2 ** 20;
const words = (text) => [{ type: "text", text }];
const codesOf = ({ messages }) => messages.flatMap(({ error }) => error?.code ?? []);
const malformed = [
  ["{not json", ErrorCode.parse],
  ["null", ErrorCode.invalidRequest],
  ["[]", ErrorCode.invalidRequest],
  ['{"id":99}', ErrorCode.invalidRequest],
  ['{"jsonrpc":"2.0","method":"$/cancelRequest"}', ErrorCode.invalidRequest],
  ['{"jsonrpc":"2.0","id":{},"method":"session/list"}', ErrorCode.invalidRequest],
  [frame(98, "constructor").trim(), ErrorCode.methodNotFound],
  [frame(97, "session/create", { cwd: 7 }).trim(), ErrorCode.invalidParams],
  [frame(96, "session/list", [1]).trim(), ErrorCode.invalidParams],
];

async function expectErrorsForBadFrames(client, input) {
  input.write(malformed.map(([line]) => `${line}\r\n`).join(""));
  await until(() => codesOf(client).length === malformed.length, "the errors");
  expect(codesOf(client)).to.have.members(malformed.map(([, code]) => code));
  expect((await client.ask("session/list")).result).to.deep.equal({ sessions: [] });
}

/** Writes `text` over and over. Resolves with the bytes sent, at `most` or when the socket closes. */
async function pour({ socket, closed }, text, most) {
  let sent = 0;
  for (; sent < most && !socket.destroyed; sent += text.length) {
    if (!socket.write(text)) await Promise.race([once(socket, "drain").catch(() => {}), closed]);
  }
  return sent;
}

describe("the daemon's socket", () => {
  it("is private, as is its token", async () => {
    const w = await createWorld();
    await w.ok(["daemon", "start"]);
    const modeOf = (name) => statSync(join(w.orcaHome, "run", name)).mode & 0o777;
    expect([".", "daemon.sock", "token"].map(modeOf)).to.deep.equal([0o700, 0o600, 0o600]);
  });

  it("answers each malformed frame with an error, and goes on", async () => {
    const client = await rawClient(await createWorld());
    await expectErrorsForBadFrames(client, client.socket);
  });

  it("does nothing for a client without the token, and closes on a wrong one", async () => {
    const w = await createWorld();
    const client = await rawClient(w, { initialise: false });
    await client.ask("session/create", { cwd: w.cwd });
    await client.ask("daemon/stop", { force: true });
    await client.ask("initialize", hello("wrong"));
    await client.closed;
    expect(codesOf(client)).to.deep.equal(Array(3).fill(ErrorCode.unauthenticated));
    expect(await w.json(["sessions", "list"])).to.deep.equal([]);
    expect((await w.json(["daemon", "status"])).pid).to.equal(client.pid);
  });

  it("closes on a client that sends much and no token", async () => {
    const client = await rawClient(await createWorld(), { initialise: false });
    const requests = frame(1, "session/list").repeat(1000);
    expect(await pour(client, requests, 64 * MIB)).to.be.below(4 * MIB);
  });

  it("lets a client of another version only look at the daemon and stop it", async () => {
    const client = await rawClient(await createWorld(), { initialise: false });
    const { error } = await client.ask("initialize", hello(client.token, 99));
    expect(error).to.deep.include({ code: ErrorCode.unsupportedVersion, data: { supported: [1] } });
    expect((await client.ask("session/list")).error.code).to.equal(ErrorCode.unauthenticated);
    expect((await client.ask("daemon/status")).result.pid).to.equal(client.pid);
    await client.ask("daemon/stop");
    await client.closed;
  });

  it("refuses an endless frame at the limit", async () => {
    const w = await createWorld();
    const client = await rawClient(w);
    const sent = await pour(client, "x".repeat(MIB), 8 * MAX_FRAME_BYTES);
    expect(sent).to.be.within(MAX_FRAME_BYTES, MAX_FRAME_BYTES + 8 * MIB);
    expect((await w.json(["daemon", "status"])).pid).to.equal(client.pid);
  });

  it("serves others, in bounded memory, while one client floods it and never reads", async () => {
    const w = await createWorld();
    const flooder = await rawClient(w);
    flooder.stopReading();
    const requests = Array.from({ length: 5000 }, (_, id) => frame(id, "daemon/status"));
    const flood = pour(flooder, requests.join(""), 512 * MIB);
    expect(await w.ok(["exec", "hi"])).to.equal("done\n");
    expect(await flood).to.be.below(16 * MIB);
    if (process.platform === "linux") expect(memoryOf(flooder.pid, "VmHWM")).to.be.below(350);
  });

  it("drops a subscriber that never reads, which then resumes from its cursor", async () => {
    const w = await createWorld();
    const [stuck, reader] = [await rawClient(w), await w.client()];
    const sessionId = await reader.open();
    const { seq } = (await stuck.ask("session/attach", { sessionId })).result;
    stuck.stopReading();
    for (let turn = 1; turn <= 4; turn++) {
      await reader.prompt(sessionId, "word ".repeat(0.6 * MIB));
      await reader.nth("turn.completed", turn);
    }
    await until(() => w.read(join(w.orcaHome, "logs/daemon.log")).includes("dropped"), "the drop");

    const back = await w.client();
    await back.request("session/attach", { sessionId, afterSeq: seq });
    await back.nth("turn.completed", 4);
    const seqs = ({ events }) => events.flatMap((event) => event.seq ?? []);
    expect(seqs(back)).to.deep.equal(seqs(reader));
  });
});

describe("orca app-server", () => {
  async function appServer(w, args = ["app-server"]) {
    const run = w.run(args, { stdin: true });
    const { stdin, stdout } = run.child;
    const client = conversation((line) => stdin.write(line));
    createInterface({ input: stdout }).on("line", client.receive);
    await client.ask("initialize", hello());
    const events = (type) =>
      client.messages.flatMap(({ method, params }) =>
        method === "session/event" && (!type || params.type === type) ? [params] : [],
      );
    return { ...client, stdin, events, ended: run };
  }

  it("answers malformed and oversized frames with errors, and exits with its editor", async () => {
    const client = await appServer(await createWorld(), ["--mode=server"]);
    await expectErrorsForBadFrames(client, client.stdin);
    client.stdin.write(`${"x".repeat(MAX_FRAME_BYTES + 1)}\n`);
    await client.ask("session/list");
    expect(client.messages.at(-2).error.message).to.contain(`at most ${MAX_FRAME_BYTES} bytes`);
    client.stdin.end();
    expect((await client.ended).code).to.equal(0);
  });

  it("answers a last request that has no line end", async () => {
    const w = await createWorld();
    await w.ok(["daemon", "start"]);
    const stdin = frame(1, "initialize", hello()).trimEnd();
    expect(JSON.parse(await w.ok(["app-server"], { stdin })).result.protocolVersion).to.equal(1);
  });

  it("hides a crash and a restart from its editor: no event is missed or repeated", async () => {
    const write = call("write_file", { path: "a.txt", content: "a" });
    const w = await createWorld({ script: inOrder(() => gate(), write, say("Written.")) });
    const client = await appServer(w);
    const { sessionId } = (await client.ask("session/create", { cwd: w.cwd, mode: "suggest" }))
      .result;
    await client.ask("session/attach", { sessionId, afterSeq: 0 });
    await client.ask("turn/start", { sessionId, input: words("go") });
    await until(() => w.steps().length, "the request");
    await w.killDaemon();
    const { payload } = await until(() => client.events("approval.requested")[0], "the approval");
    await w.ok(["daemon", "restart"]);
    await client.ask("approval/respond", { sessionId, id: payload.id, decision: "allow" });
    const last = await until(() => client.events("turn.completed")[0], "the end");

    expect([last.payload.answer, w.read("a.txt")]).to.deep.equal(["Written.", "a"]);
    const seqs = client.events().flatMap(({ seq }) => seq ?? []);
    expect(seqs).to.deep.equal(seqs.map((_, index) => index + 1));
  });
});
