import { expect } from "chai";
import { odd, oddLog, serversToml } from "./support/mcp.ts";
import { call, say, until } from "./support/script.ts";
import { createWorld, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("MCP: the pool", () => {
  const whoami = (request) =>
    request.results.length > 0 ? say(request.results[0]) : call("mcp__odd__whoami", {});
  const ask = async (w, options) => JSON.parse(await w.ok(["exec", "go"], options));

  it("gives ten sessions from ten terminals one process, with a minimal environment", async () => {
    needsOwnDaemon();
    const w = await createWorld({ config: serversToml(odd), script: whoami });
    const client = await w.client();
    const sessions = await Promise.all(
      Array.from({ length: 10 }, (_, pane) =>
        client.open({ env: { ...w.env, TMUX_PANE: `%${pane}` } }),
      ),
    );
    await Promise.all(sessions.map((sessionId) => client.prompt(sessionId, "go")));
    await client.nth("turn.completed", 10);
    const answers = client.of("turn.completed").map(({ answer }) => JSON.parse(answer));
    expect(new Set(answers.map(({ pid }) => pid)).size).to.equal(1);
    expect(oddLog(w).filter((line) => line === "start")).to.have.length(1);
    expect(answers[0].env).to.have.all.keys("HOME", "LANG", "LOG", "PATH", "SHELL");
    expect(answers[0].cwd).to.equal(w.cwd);
  });

  it("keeps apart sessions whose values of a named variable differ", async () => {
    const w = await createWorld({
      config: serversToml({ ...odd, env: { WHO: "${WHO}" } }),
      script: whoami,
    });
    const [ann, bob] = [
      await ask(w, { env: { WHO: "ann" } }),
      await ask(w, { env: { WHO: "bob" } }),
    ];
    expect([ann.env.WHO, bob.env.WHO]).to.deep.equal(["ann", "bob"]);
  });

  it("gives each session its own process when the scope is session", async () => {
    const w = await createWorld({
      config: serversToml({ ...odd, scope: "session" }),
      script: whoami,
    });
    expect((await ask(w)).pid).not.to.equal((await ask(w)).pid);
  });

  it("starts nothing for a listing, for --bare or for a disabled server", async () => {
    const w = await createWorld({ config: serversToml(odd) });
    expect((await w.json(["mcp", "list"]))[0].status).to.equal("stopped");
    await w.ok(["exec", "--bare", "hi"]);
    w.configure(serversToml({ ...odd, disabled: true }));
    await w.ok(["exec", "hi"]);
    expect(oddLog(w)).to.deep.equal([]);
  });

  it("loads the SDK only when a server is configured", async () => {
    needsOwnDaemon();
    const w = await createWorld();
    w.write(
      "../spy.cjs",
      'process.on("exit", () => console.log(Object.keys(require.cache).join("\\n")));',
    );
    const loadedBy = async (config) => {
      w.configure(config);
      const script = new URL("../bin/orca-daemon.cjs", import.meta.url).pathname;
      const daemon = w.run(["-r", w.path("../spy.cjs"), script], { command: process.execPath });
      await until(() => daemon.seen.out.includes("listens"), "the daemon");
      await w.ok(["exec", "hi"]);
      await w.ok(["daemon", "stop"]);
      return (await daemon).out;
    };
    expect(await loadedBy("")).not.to.include("modelcontextprotocol");
    expect(await loadedBy(serversToml(odd))).to.include("modelcontextprotocol");
  });
});
