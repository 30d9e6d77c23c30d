import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "chai";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { followSession, runTurn, summaryOfCall, Transcript, readHistory } from "#protocol";
import { afterTest } from "./support/cleanup.ts";
import { needsProgram } from "./support/processes.ts";
import { bash, call, gate, inOrder, pausedReply, say, until } from "./support/script.ts";
import { KEY, createWorld, packageRoot, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

async function newSession(w, settings = {}) {
  const client = await w.client();
  const request = { cwd: w.cwd, env: w.env, ...settings };
  return { client, sessionId: (await client.request("session/create", request)).sessionId };
}

describe("the client core", () => {
  it("runs a turn and draws it in a browser, over a channel of messages", async function () {
    needsProgram(this, "chromium");
    const w = await createWorld({ script: inOrder(call("read_file", { path: "README.md" })) });
    const server = w.run(["app-server"], { stdin: true });
    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const args = ["--host-resolver-rules=MAP * ~NOTFOUND"];
    const browser = await chromium.launch({ executablePath, args });
    afterTest(() => browser.close());
    const page = await browser.newPage();
    await page.exposeFunction("send", (line) => void server.child.stdin.write(`${line}\n`));
    server.child.stdout.on("data", (text) => {
      page.evaluate((each) => globalThis.receive(each), text).catch(() => {});
    });
    const entryPoints = [join(packageRoot, "protocol/src/core.ts")];
    const built = buildSync({ entryPoints, bundle: true, globalName: "orca", write: false });
    await page.addScriptTag({ content: built.outputFiles[0].text });

    const shown = await page.evaluate(`(async () => {
      let unended = "";
      const channel = {
        listen: (onMessage) => (globalThis.receive = (text) => {
          const lines = (unended + text).split("\\n");
          unended = lines.pop();
          for (const line of lines) onMessage(JSON.parse(line));
        }),
        send: (message) => send(JSON.stringify(message)),
        close() {},
      };
      const dial = (info) => orca.handshake(new orca.Connection(channel), info);
      const client = await orca.Client.open(dial, "page", "1");
      const { sessionId } = await client.request("session/create", { cwd: ${JSON.stringify(w.cwd)} });
      const make = (snapshot) => new orca.SessionView(client, snapshot, () => false);
      const view = await orca.SessionView.open(client, sessionId, make, () => {});
      await (await orca.runTurn(client, { sessionId, input: "go" })).result();
      return view.transcript.items.map((item) =>
        item.kind === "call" ? orca.summaryOfCall(item, view.state.cwd).remark : item.text ?? item.kind,
      );
    })()`);
    expect(shown).to.deep.equal(["prompt", "Time for read_file.", "1 line", "done"]);
  });

  it("keeps one follower going while others on its client join in mid-reply and leave", async () => {
    const held = gate();
    const w = await createWorld({ script: inOrder(pausedReply("Half", held, " and half.")) });
    const { client, sessionId } = await newSession(w);
    async function follow() {
      const seen = { text: "", ends: 0 };
      const following = await followSession(client, sessionId, {
        onSnapshot: ({ partial }) => (seen.text = partial.text),
        onEvent({ type, payload }) {
          if (type === "assistant.message.delta") seen.text += payload.text;
          if (type === "turn.completed") seen.ends++;
        },
        onLost: (error) => expect.fail(String(error)),
      });
      return { seen, following };
    }
    const first = await follow();
    const run = await runTurn(client, { sessionId, input: "one" });
    await until(() => first.seen.text, "the first half");
    const second = await follow();
    held.open();
    await run.result();
    second.following.stop();
    await w.killDaemon();
    await (await runTurn(client, { sessionId, input: "two", env: w.env })).result();
    expect(first.seen).to.deep.equal({ text: "Half and half.done", ends: 2 });
    expect(second.seen).to.deep.equal({ text: "Half and half.", ends: 1 });
  });

  it("ends a run as cancelled when its prompt leaves the queue", async () => {
    const w = await createWorld({ script: () => gate() });
    const { client, sessionId } = await newSession(w);
    await runTurn(client, { sessionId, input: "ahead" });
    const run = await runTurn(client, { sessionId, input: "queued" });
    await run.interrupt("Not now.");
    expect(await run.result()).to.include({ status: "cancelled", message: "Not now." });
  });

  it("gives the model context, masked, and takes no mention or title from it", async () => {
    const w = await createWorld({ files: { "a.txt": "A-BODY\n", "b.txt": "B-BODY\n" } });
    const typed = { type: "text", text: "see @a.txt" };
    const prompts = [
      [{ type: "context", source: "/x.sh", text: `also @b.txt ${KEY}` }, typed],
      [{ type: "text", text: "see @a.txt\n\n<stdin>\nalso @b.txt\n</stdin>" }],
      [{ type: "text", text: '<context source="/x.sh">\nalso @b.txt\n</context>' }, typed],
    ];
    for (const input of prompts) {
      const { client, sessionId } = await newSession(w);
      await (await runTurn(client, { sessionId, input })).result();
      const { text } = w.steps().at(-1);
      expect(text).to.contain("A-BODY").and.contain("also @b.txt");
      expect(text).to.not.contain("B-BODY").and.not.contain(KEY);
      expect(JSON.stringify(await readHistory(client, sessionId))).to.not.contain(KEY);
      expect((await client.request("session/find", { id: sessionId })).title).to.equal(typed.text);
    }
  });

  it("sums calls up from their details, which are masked like their output", async () => {
    const script = inOrder(
      call("read_file", { path: "long.txt", limit: 2 }),
      bash("echo '[Exit code 9.]'; exit 3"),
      bash("echo up; sleep 60", { yield_time_ms: 300 }),
      call("write_file", { path: "a.txt", content: "a" }),
      call("subagent", { description: "look", prompt: "Look." }),
      say("All clear."),
    );
    const w = await createWorld({ script, files: { "long.txt": "a\nb\nc\n" } });
    const { client, sessionId } = await newSession(w, { mode: "suggest" });
    const run = await runTurn(client, { sessionId, input: "go" });
    await run.result(({ type, payload }) => {
      if (type !== "approval.requested") return;
      const isWrite = payload.tool === "write_file";
      const verdict = isWrite ? { decision: "deny", note: `Use ${KEY}` } : { decision: "allow" };
      void client.request("approval/respond", { sessionId, id: payload.id, ...verdict });
    });
    const events = await readHistory(client, sessionId);
    const { items } = new Transcript(() => false, { history: { events } });
    const calls = items.filter(({ kind }) => kind === "call");
    const [read, failed, running, denied, agent] = calls.map((each) => summaryOfCall(each, w.cwd));
    expect(read.remark).to.equal("2 lines");
    expect(failed).to.include({ remark: "exit 3", output: "[Exit code 9.]\n" });
    expect(running.output).to.not.match(/task_id|Still running/);
    expect(calls[2].result.output).to.contain(`task_id: ${calls[2].result.details.taskId}`);
    expect(denied.output)
      .to.match(/^Use \S/)
      .and.not.contain(KEY);
    expect(agent.output).to.equal("All clear.\n");
  });
});
