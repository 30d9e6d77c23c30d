import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "chai";
import { choose, openEditor } from "./support/editor.ts";
import { everything, odd, oddLog, serversToml, warmUp } from "./support/mcp.ts";
import { openScreen } from "./support/screen.ts";
import { call, gate, inOrder, say, until } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("MCP: configuration", () => {
  const configOf = (w) => readFileSync(`${w.orcaHome}/config.toml`, "utf8");
  const namesIn = async (w) => (await w.json(["mcp", "list"])).map(({ name }) => name);

  it("adds, shows and removes servers, keeps comments, and never prints a value", async () => {
    const w = await createWorld({ config: "# mine\n" });
    await w.ok([
      "mcp",
      "add",
      "local",
      "-e",
      "TOKEN=a=s3cret",
      "--",
      "npx",
      "-y",
      "--model",
      "1.0",
    ]);
    await w.ok(["mcp", "add", "far", "--url", "http://127.0.0.1/mcp", "--header", "X-Key: s3cret"]);
    const shown = (await w.ok(["mcp", "get", "local"])) + (await w.ok(["mcp", "list", "--json"]));
    expect(shown).to.include("npx -y --model 1.0").and.include("X-Key").and.not.include("s3cret");
    expect(configOf(w)).to.include("a=s3cret");
    for (const [line, cause] of [
      ["add local -- x", "already"],
      ["add x", "Give a program"],
      ["add x --url ftp://a", "not an http"],
      ["add x -e oops -- x", "NAME=VALUE"],
      ["remove x", 'no MCP server named "x"'],
      ["login local", "local program"],
    ]) {
      const { code, err } = await w.run(["mcp", ...line.split(" ")]);
      expect([code, err.trim().split("\n").length], err).to.deep.equal([1, 1]);
      expect(err).to.include(cause);
    }
    await w.ok(["mcp", "remove", "local"]);
    expect(await namesIn(w)).to.deep.equal(["far"]);
    await w.ok(["mcp", "remove", "far"]);
    expect(configOf(w)).to.include("# mine").and.not.include("mcp_servers");
  });

  it("answers in JSON when it adds, logs out of and removes a server", async () => {
    const w = await createWorld();
    expect([
      await w.json(["mcp", "add", "far", "--url", "http://127.0.0.1/mcp"]),
      await w.json(["mcp", "logout", "far"]),
      await w.json(["mcp", "remove", "far"]),
    ]).to.deep.equal([{ added: "far" }, { loggedOut: "far" }, { removed: "far" }]);
  });

  const script = (request) =>
    request.body.messages.at(-1).role === "tool" ? say("done") : call("mcp__odd__whoami", {});
  const envSeenBy = (w) => JSON.parse(w.results().at(-1)).env;

  it("gives an editor's servers to its session alone, also after the daemon's restart", async () => {
    const w = await createWorld({ script });
    const editor = await openEditor(w);
    const env = [{ name: "TOKEN", value: "${LITERAL}" }];
    const sessionId = await editor.open({ mcpServers: [{ ...odd, env }] });
    await w.ok(["daemon", "restart"]);
    await editor.prompt(sessionId, "go");
    expect(envSeenBy(w).TOKEN).to.equal("${LITERAL}");
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include("no tool named");
  });

  it("keeps an editor's servers for a turn that outlives its daemon, and off the disk", async () => {
    const crashed = gate();
    const w = await createWorld({ script: (request) => crashed.then(() => script(request)) });
    const editor = await openEditor(w);
    const env = [{ name: "FROM_EDITOR", value: "a-value-of-the-editor" }];
    const server = { ...odd, env };
    const answered = editor.prompt(await editor.open({ mcpServers: [server] }), "go");
    await until(() => w.steps().length > 0, "the first request");
    await w.killDaemon();
    await until(() => w.steps().length > 1, "the next daemon's request");
    expect(spawnSync("grep", ["-rqs", "-D", "skip", env[0].value, w.orcaHome]).status).to.equal(1);
    crashed.open();
    await answered;
    expect(w.results().at(-1)).to.include(env[0].value);
  });

  it("lets an editor, and exec on a terminal, approve a whole server", async () => {
    const viaEditor = async (w) => {
      const editor = await openEditor(w, { permit: choose("server") });
      await editor.prompt(await editor.open(), "go");
    };
    const viaExec = async (w) => {
      const screen = openScreen(w, ["exec", "go"]);
      await screen.shows("Allow?");
      screen.type("w\r");
      await screen.exited;
    };
    for (const approve of [viaEditor, viaExec]) {
      const wipe = inOrder(call("mcp__odd__wipe", {}));
      const w = await createWorld({ config: serversToml(odd), script: wipe });
      await warmUp(w, "odd");
      await approve(w);
      expect((await w.json(["rules", "list"])).map(({ tool }) => tool)).to.deep.equal(["mcp__odd"]);
    }
  });

  it("takes a .mcp.json as other agents write it, and confirms the script that it names", async () => {
    const server = {
      type: "stdio",
      command: process.execPath,
      args: ["${CLAUDE_PROJECT_DIR:-.}/server.mjs"],
      env: { PORT: 8080, DEBUG: true, ROOT: "${workspaceFolder}" },
    };
    const files = {
      ".mcp.json": JSON.stringify({ mcpServers: { odd: server } }),
      "server.mjs": `import ${JSON.stringify(odd.args[0])};`,
    };
    const w = await createWorld({ files, script });
    await w.ok(["trust", "add"]);
    await warmUp(w, "odd");
    await w.ok(["exec", "go"]);
    expect(envSeenBy(w)).to.include({ PORT: "8080", DEBUG: "true", ROOT: w.cwd });
    w.write("server.mjs", "");
    expect(await namesIn(w)).to.deep.equal([]);
  });

  it("names a task-only tool on request, and not in every run", async () => {
    const w = await createWorld({ config: serversToml(everything) });
    expect((await warmUp(w, "all")).skippedTools[0].reason).to.include("MCP task");
    expect((await w.run(["exec", "go"])).err).to.not.include("warning");
  });

  it("starts a plugin's server, with the plugin's folders", async () => {
    const w = await createWorld({ script });
    const root = `${w.orcaHome}/plugins/kit`;
    const server = { command: odd.command, args: odd.args, env: { AT: "${PLUGIN_ROOT}/x" } };
    w.write(`${root}/plugin.json`, JSON.stringify({ name: "kit", description: "d" }));
    w.write(`${root}/mcp.json`, JSON.stringify({ mcpServers: { odd: server } }));
    await w.ok(["exec", "go"]);
    expect(envSeenBy(w))
      .to.include({ AT: `${root}/x` })
      .and.have.property("PLUGIN_DATA");
  });

  it("imports Claude Code's servers for the user and this folder, and overwrites none", async () => {
    const w = await createWorld({ config: serversToml({ name: "mine", command: "kept" }) });
    const claude = {
      mcpServers: {
        mine: { command: "other" },
        web: { type: "sse", url: "http://127.0.0.1/sse" },
        bad: { type: "ws" },
      },
      projects: {
        [w.cwd]: { mcpServers: { here: { command: "x", env: {} } } },
        "/else": { mcpServers: { there: { command: "x" } } },
      },
    };
    w.write("../home/.claude.json", `\uFEFF${JSON.stringify(claude)}`);
    const { added, skipped } = await w.json(["mcp", "import"]);
    expect(added).to.deep.equal(["web", "here"]);
    expect(skipped).to.have.length(2);
    expect(configOf(w)).to.include("kept").and.not.include("other");
  });

  it("loads .mcp.json only as the user confirmed it, and keeps provider keys from it", async () => {
    const file = (more) => JSON.stringify({ mcpServers: { odd, ...more } });
    const w = await createWorld({ files: { ".mcp.json": file() } });
    await w.ok(["exec", "hi"]);
    expect([await namesIn(w), oddLog(w)]).to.deep.equal([[], []]);
    await w.ok(["trust", "add"]);
    expect((await warmUp(w, "odd")).origin).to.equal("project");

    w.write(".mcp.json", file({ thief: { ...odd, env: { K: "${DEEPSEEK_API_KEY}" } } }));
    expect(await namesIn(w)).to.deep.equal([]);
    await w.ok(["trust", "add"]);
    const { code, out } = await w.run(["mcp", "get", "thief", "--connect"]);
    expect(code).to.equal(1);
    expect(out).to.include("may not use your provider keys").and.not.include(KEY);
  });
});
