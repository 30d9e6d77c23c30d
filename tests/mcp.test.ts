import { expect } from "chai";
import { choicesFor } from "../protocol/src/view/approvals.ts";
import { byRole, child, delegate } from "./support/agents.ts";
import { attend } from "./support/attended.ts";
import { everything, odd, oddLog, serveEverything, serversToml, warmUp } from "./support/mcp.ts";
import { call, expectOnlyGrowth, inOrder, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const oddCall = (name, args = {}) => call(`mcp__odd__${name}`, args);
const sent = (request) => JSON.stringify(request.body.messages);
const mcpToolsOf = (request) => request.tools.filter((name) => name.startsWith("mcp__"));

/** A world whose one server is connected, and whose model gives these replies. */
async function worldWith(server, ...replies) {
  const w = await createWorld({ config: serversToml(server), script: inOrder(...replies) });
  await warmUp(w, server.name);
  return w;
}

describe("MCP: the reference server", () => {
  for (const transport of ["stdio", "http", "sse"]) {
    it(`serves tools, resources and prompts over ${transport}`, async () => {
      const server =
        transport === "stdio"
          ? everything
          : { name: "all", transport, url: (await serveEverything(transport)).url };
      const uri = "demo://resource/static/document/architecture.md";
      const w = await worldWith(
        server,
        call("mcp__all__get-sum", { a: 19, b: 23 }),
        call("list_mcp_resources", {}),
        call("read_mcp_resource", { server: "all", uri }),
      );
      await w.ok(["exec", '/mcp__all__args-prompt "São Paulo" state=SP']);
      expect(sent(w.steps()[0])).to.include("weather in São Paulo, SP");
      const [sum, listing, resource] = w.results();
      expect(sum).to.include("42");
      expect(listing).to.include(uri).and.include("{resourceId}");
      expect(resource).to.include("Architecture");
      expectOnlyGrowth(w.steps());
    });
  }

  for (const transport of ["http", "sse"]) {
    it(`gives up a call whose ${transport} server dies, and reconnects when it is back`, async () => {
      const { url, port, stop } = await serveEverything(transport);
      const slow = call("mcp__all__trigger-long-running-operation", { duration: 600, steps: 6000 });
      const afterRestart = async () => {
        await serveEverything(transport, port);
        return call("mcp__all__echo", { message: "back" });
      };
      const w = await worldWith({ name: "all", transport, url }, slow, afterRestart);
      const run = w.run(["exec", "--json", "go"]);
      await until(() => run.seen.out.includes("tool.output.delta"), "progress");
      await stop();
      expect((await run).code).to.equal(0);
      expect(w.results()[0]).to.include('MCP server "all"');
      expect(w.results()[1]).to.equal("Echo: back");
    });
  }

  it("passes an image in a result on to the model", async () => {
    const w = await worldWith(everything, call("mcp__all__get-tiny-image", {}));
    w.configure(`${serversToml(everything)}\n[models."*"]\nsupports_images = true\n`);
    await w.ok(["exec", "go"]);
    expect(sent(w.steps().at(-1))).to.include("data:image/png;base64,");
  });

  it("attaches a mentioned resource, and names one that does not exist", async () => {
    const w = await worldWith(everything);
    const { err } = await w.run([
      "exec",
      "See @all:demo://resource/dynamic/text/7, and @all:demo://none.",
    ]);
    expect(sent(w.steps()[0])).to.include("Resource 7");
    expect(err).to.include("all:demo://none was not attached");
  });

  it("refuses a prompt command that lacks an argument, before any request", async () => {
    const w = await worldWith(everything);
    const { code, err } = await w.run(["exec", "/mcp__all__args-prompt"]);
    expect([code, w.steps().length]).to.deep.equal([1, 0]);
    expect(err).to.include("Usage: /mcp__all__args-prompt <city> [state]");
  });
});

describe("MCP: tool lists", () => {
  it("follows pages, shortens and separates names, and leaves out only the bad tool", async () => {
    const w = await worldWith(
      { ...odd, disabled_tools: ["hang"] },
      oddCall("typed", { n: "one" }),
      oddCall("typed", { n: 1, s: "A" }),
    );
    const { err } = await w.run(["exec", "go"]);
    const names = mcpToolsOf(w.steps()[0]);
    expect(new Set(names).size).to.equal(9);
    for (const name of names) expect(name).to.match(/^mcp__odd__[\w-]{1,54}$/);
    expect(names).to.include("mcp__odd__a_b").and.not.include("mcp__odd__hang");
    expect(err).to.match(/"odd": its tool "broken" is left out: .*#\/nowhere/);
    expect(w.results()[0]).to.include("n must be integer");
    expect(w.results()[1]).to.equal("ran typed");
  });

  it("puts tools behind find_tools once their schemas pass 16 KB, unless told otherwise", async () => {
    const big = (name, more) => ({ ...odd, name, env: { PADDING: "4000" }, ...more });
    const servers = [big("a"), big("b"), big("c"), big("d", { tool_loading: "eager" })];
    const script = inOrder(
      call("find_tools", { query: "mcp__b__typed" }),
      call("mcp__b__typed", {}),
    );
    const w = await createWorld({ config: serversToml(...servers), script });
    for (const { name } of servers) await warmUp(w, name);
    await w.ok(["exec", "go"]);
    expect(mcpToolsOf(w.steps()[0])).to.have.length(10).and.include("mcp__d__whoami");
    expect(w.results()[0]).to.include('"name":"mcp__b__typed"');
    expect(w.results()[1]).to.equal("ran typed");
  });

  it("goes ahead without a slow server, and offers its tools later with the same prefix", async () => {
    const letItStart = async () => {
      w.write("../go", "");
      await warmUp(w, "odd");
      return call("find_tools", { query: "typed" });
    };
    const config = serversToml({ ...odd, env: { WAIT_FOR: "../go" } });
    const w = await createWorld({ config, script: inOrder(letItStart, oddCall("typed")) });
    const { err } = await w.run(["exec", "go"]);
    expect(err).to.include('"odd": it has not started yet');
    expect(mcpToolsOf(w.steps().at(-1))).to.deep.equal([]);
    expect(w.results()[0]).to.include("mcp__odd__typed");
    expect(w.results()[1]).to.equal("ran typed");
    expectOnlyGrowth(w.steps());
  });

  it("tells the model once of a changed list, and leaves the request's list alone", async () => {
    const w = await worldWith(odd, oddCall("grow"), oddCall("sprout"), oddCall("whoami"));
    await w.ok(["exec", "go"]);
    expect(w.results()[1]).to.equal("ran sprout");
    expect(
      sent(w.steps().at(-1)).match(/NAME: sprout\\nThese listed tools are gone: wipe/g),
    ).to.have.length(1);
    expectOnlyGrowth(w.steps());
  });
});

describe("MCP: failures", () => {
  it("warns of a broken server in the session, and not again in its subagent", async () => {
    const w = await createWorld({
      config: serversToml({ name: "broken", command: "${NOT_SET_ANYWHERE}" }),
      script: byRole({ root: [delegate(child("helper"))] }),
    });
    const client = await w.client();
    await client.prompt(await client.open(), "ROLE-root");
    await client.nth("turn.completed");
    expect(client.of("warning").map(({ message }) => message.includes("broken"))).to.deep.equal([
      true,
    ]);
    const [{ continuationId: sessionId }] = client.of("subagent.started");
    await client.request("session/attach", { sessionId, afterSeq: 0 });
    await client.nth("turn.completed", 2);
    expect(client.of("warning")).to.have.length(1);
  });

  it("names each broken server with its cause, while the others work", async () => {
    const config = serversToml(
      { name: "absent", command: "no-such-program" },
      {
        name: "dies",
        command: "sh",
        args: ["-c", 'echo "bad token $API_TOKEN" >&2; exit 3'],
        env: { API_TOKEN: "hunter2hunter2" },
      },
      { name: "unset", command: "true", args: ["${NOT_SET}"] },
      { name: "mute", command: "sleep", args: ["300"], startup_timeout_ms: 200 },
      { name: "empty" },
      odd,
    );
    const w = await createWorld({ config, script: inOrder(oddCall("typed")) });
    const { code, err } = await w.run(["exec", "go"]);
    expect([code, w.results()[0]]).to.deep.equal([0, "ran typed"]);
    expect(err).to.match(/"absent": .*no-such-program/);
    expect(err).to.include('"dies": it exited with code 3. Its last output: bad token [hidden].');
    expect(err).to.include('"unset": the variable NOT_SET is not set.');
    expect(err).to.include('"mute": it did not start within 0.2 s');
    expect(err).to.include('"empty": it has no command.');
  });

  it("does not repeat a call that the server died in, and starts it again for the next", async () => {
    const w = await worldWith(odd, oddCall("crash"), oddCall("typed"));
    const [crashed, next] = (await w.exec(["go"])).of("tool.call.completed");
    expect(crashed.status).to.equal("indeterminate");
    expect(crashed.output).to.include("exited with code 7").and.include("out of cheese");
    expect(next.output).to.equal("ran typed");
    expect(oddLog(w).filter((line) => /start|tools\/call/.test(line))).to.deep.equal([
      "start",
      "tools/call crash",
      "start",
      "tools/call typed",
    ]);
  });

  it("cancels a call at its deadline, and reports the outcome as unknown", async () => {
    const w = await worldWith({ ...odd, tool_timeout_ms: 300 }, oddCall("hang"));
    const [hung] = (await w.exec(["go"])).of("tool.call.completed");
    expect(hung.status).to.equal("indeterminate");
    expect(hung.output).to.include("did not answer within 0.3 s");
    await until(() => oddLog(w).includes("notifications/cancelled"), "the cancellation");
  });

  it("cancels only the running call when the turn is interrupted", async () => {
    const w = await worldWith(odd, oddCall("typed"), oddCall("hang"));
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    await until(() => oddLog(w).includes("tools/call hang"), "the call");
    await client.request("turn/interrupt", { sessionId });
    expect((await client.nth("tool.call.completed", 2)).status).to.equal("cancelled");
    await until(() => oddLog(w).includes("notifications/cancelled"), "the cancellation");
    expect(oddLog(w).filter((line) => line === "notifications/cancelled")).to.have.length(1);
  });

  it("carries a turn on after the daemon's crash, without repeating the call", async () => {
    const w = await worldWith(odd, oddCall("hang"), oddCall("typed"));
    const run = w.run(["exec", "go"]);
    await until(() => oddLog(w).includes("tools/call hang"), "the call");
    await w.killDaemon();
    expect((await run).code).to.equal(0);
    expect(w.results()[0]).to.include("unknown");
    expect(w.results()[1]).to.equal("ran typed");
    expect(oddLog(w).filter((line) => line === "tools/call hang")).to.have.length(1);
  });
});

describe("MCP: approvals and questions", () => {
  it("reads in plan mode, refuses the rest there, and asks before a destructive tool", async () => {
    const w = await worldWith(odd, oddCall("whoami"), oddCall("typed"), say("ok"), oddCall("wipe"));
    const planned = await w.exec(["--plan", "go"]);
    expect(planned.of("tool.call.completed").map(({ status }) => status)).to.deep.equal([
      "completed",
      "denied",
    ]);
    expect((await w.exec(["go"])).code).to.equal(3);
    expect(oddLog(w).filter((line) => line.startsWith("tools/call"))).to.deep.equal([
      "tools/call whoami",
    ]);
  });

  it("asks once for each tool that has no hint, and again in the next session", async () => {
    const calls = [oddCall("typed"), oddCall("typed", { n: 2 }), oddCall("a_b"), oddCall("a_b")];
    const unhinted = { ...odd, env: { NO_HINTS: "1" } };
    const w = await worldWith(unhinted, ...calls, say("ok"), oddCall("typed"), oddCall("a_b"));
    const session = await attend(w);
    const first = await session.answer("allow");
    expect(choicesFor(first).map(({ label }) => label)).to.deep.equal([
      "Allow mcp__odd__typed for the session",
      "Always allow this tool, as a rule for this project",
      "Always allow every tool of this server, for this project",
      "Deny",
    ]);
    await session.answer("allow", { scope: "always" });
    expect(await session.ended()).to.have.length(2);
    expect(w.results()).to.deep.equal(["ran typed", "ran typed", "ran a_b", "ran a_b"]);

    const { of } = await w.exec(["go"]);
    expect(of("approval.requested").map(({ tool }) => tool)).to.deep.equal(["mcp__odd__typed"]);
  });

  it("saves an approval for one tool, or for its whole server", async () => {
    const w = await worldWith(
      odd,
      oddCall("typed"),
      oddCall("typed", { n: 2 }),
      oddCall("a_b"),
      oddCall("wipe"),
    );
    const client = await w.client();
    await client.prompt(await client.open({ mode: "suggest" }), "go");
    await w.ok(["approve", (await client.nth("approval.requested")).id, "--scope", "always"]);
    await w.ok(["approve", (await client.nth("approval.requested", 2)).id, "--scope", "server"]);
    await client.nth("turn.completed");
    expect(client.of("approval.requested").map(({ tool }) => tool)).to.deep.equal([
      "mcp__odd__typed",
      "mcp__odd__a_b",
    ]);
    expect((await w.json(["rules", "list"])).map(({ tool }) => tool)).to.deep.equal([
      "mcp__odd__typed",
      "mcp__odd",
    ]);
  });

  it("puts a server's form to the user, and asks again for an answer that does not fit", async () => {
    const w = await worldWith(odd, oddCall("ask"));
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    const first = await client.nth("question.requested");
    expect(first.questions[0].question).to.include('"odd" asks: Who are you?');
    await client.request("question/respond", {
      sessionId,
      id: first.id,
      answers: ["old", "Red", "Skip"],
    });
    const second = await client.nth("question.requested", 2);
    expect(second.questions).to.have.length(1);
    await client.request("question/respond", { sessionId, id: second.id, answers: ["41"] });
    await client.nth("turn.completed");
    expect(JSON.parse(w.results()[0])).to.deep.equal({
      action: "accept",
      content: { age: 41, colour: "#f00" },
    });
  });

  it("never puts a question to a session that may not be the one asked", async () => {
    const w = await worldWith(odd, oddCall("hang"), oddCall("ask"));
    const client = await w.client();
    await client.prompt(await client.open(), "first");
    await until(() => oddLog(w).includes("tools/call hang"), "the first call");
    await client.prompt(await client.open(), "second");
    await client.nth("turn.completed");
    expect(client.of("question.requested")).to.deep.equal([]);
    expect(w.results()[0]).to.include("cannot tell whom to ask");
  });

  it("cancels a form when nobody can answer", async () => {
    const w = await worldWith(odd, oddCall("ask"));
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include('"action":"cancel"').and.include("nobody can answer");
  });
});
