import { statSync } from "node:fs";
import { expect } from "chai";
import { freePort, serveGuarded, serversToml } from "./support/mcp.ts";
import { call, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const script = (request) =>
  request.results.length > 0 ? say(request.results[0]) : call("mcp__far__peek", {});

async function guardedWorld(more = {}) {
  const guarded = await serveGuarded();
  const w = await createWorld({
    script,
    config: serversToml({ name: "far", url: guarded.url, ...more }),
  });
  return { w, guarded };
}

/** Starts `orca mcp login`, and returns it with the address that the browser is sent back to. */
async function beginLogin(w) {
  const run = w.run(["mcp", "login", "far"], { stdin: true });
  await until(() => run.seen.out.includes("\n"), "the login address");
  const { headers } = await fetch(run.seen.out.trim(), { redirect: "manual" });
  return { run, back: headers.get("location") };
}

async function logIn(w) {
  const { run, back } = await beginLogin(w);
  expect(await (await fetch(back)).text()).to.include("logged in");
  expect((await run).code).to.equal(0);
}

describe("MCP: logins", () => {
  it("asks for a login, completes it with PKCE, keeps it private, and forgets it on logout", async () => {
    const { w, guarded } = await guardedWorld();
    expect((await w.run(["exec", "go"])).err).to.include("orca mcp login far");
    await logIn(w);
    expect(guarded.grants).to.deep.equal(["authorization_code by registered"]);
    expect(statSync(`${w.orcaHome}/mcp-auth.json`).mode & 0o777).to.equal(0o600);
    await w.ok(["daemon", "restart"]);
    expect(await w.ok(["exec", "go"])).to.equal("call 1\n");
    await w.ok(["mcp", "logout", "far"]);
    expect((await w.run(["exec", "go"])).err).to.include("needs a login");
    expect(guarded.calls).to.equal(1);
  });

  it("takes a pasted address, but not one of another login", async () => {
    const port = await freePort();
    const { w, guarded } = await guardedWorld({
      oauth_client_id: "mine",
      oauth_callback_port: port,
    });
    const { run, back } = await beginLogin(w);
    expect(back).to.include(`127.0.0.1:${port}/callback`);
    const stale = back.replace(/state=.*/, "state=other");
    expect((await fetch(stale)).status).to.equal(400);
    run.child.stdin.write(`${stale}\n`);
    await until(() => run.seen.err.includes("not this login's address"), "the refusal");
    run.child.stdin.write(`${back}\r\n`);
    expect((await run).code).to.equal(0);
    expect(guarded.grants).to.deep.equal(["authorization_code by mine"]);
  });

  it("says why when the user declines in the browser", async () => {
    const { w } = await guardedWorld();
    const { run, back } = await beginLogin(w);
    await fetch(back.replace(/code=[^&]*/, "error=access_denied"));
    const { code, err } = await run;
    expect(code).to.equal(1);
    expect(err).to.include('Cannot log in to "far": access_denied.');
  });

  it("refreshes an expired token once for all sessions, and asks for a login when it cannot", async () => {
    const { w, guarded } = await guardedWorld({ scope: "session" });
    await logIn(w);
    guarded.accessTokens.clear();
    const client = await w.client();
    const sessions = await Promise.all([1, 2, 3, 4, 5].map(() => client.open()));
    await Promise.all(sessions.map((sessionId) => client.prompt(sessionId, "go")));
    await client.nth("turn.completed", 5);
    expect(guarded.calls).to.equal(5);
    expect(guarded.grants.slice(1)).to.deep.equal(["refresh_token by registered"]);

    guarded.accessTokens.clear();
    guarded.refreshTokens.clear();
    expect((await w.run(["exec", "go"])).err).to.include("needs a login");
  });

  it("sends the bearer token of the session's environment, and names a refused one", async () => {
    const { w, guarded } = await guardedWorld({ bearer_token_env_var: "FAR_TOKEN" });
    guarded.accessTokens.add("right");
    expect(await w.ok(["exec", "go"], { env: { FAR_TOKEN: "right" } })).to.equal("call 1\n");
    expect((await w.run(["exec", "go"], { env: { FAR_TOKEN: "wrong" } })).err).to.include(
      "HTTP 401",
    );
    expect((await w.run(["exec", "go"])).err).to.include("FAR_TOKEN is not set");
    expect(guarded.calls).to.equal(1);
  });

  it("opens a new connection when the server has forgotten the old, and calls once", async () => {
    const { w, guarded } = await guardedWorld({ headers: { Authorization: "Bearer right" } });
    guarded.accessTokens.add("right");
    await w.ok(["exec", "go"]);
    guarded.sessions.clear();
    expect(await w.ok(["exec", "go"])).to.equal("call 2\n");
  });
});
