import { chmodSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "chai";
import { afterTest } from "./support/cleanup.ts";
import { processesWithHome } from "./support/processes.ts";
import { call, gate, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld, orcaBin, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

/** The official client. `use` gives a tool's result, and `refused` its error. */
async function connect(w, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  const server = {
    command: orcaBin,
    args: ["mcp", "serve"],
    cwd: w.cwd,
    env: { ...w.env, ...env },
  };
  await client.connect(new StdioClientTransport(server));
  afterTest(() => client.close());
  const textOf = async (name, args, isFault) => {
    const { isError = false, content } = await client.callTool({
      name: `orca_${name}`,
      arguments: args,
    });
    expect(isError, content[0].text).to.equal(isFault);
    return content[0].text;
  };
  return {
    client,
    use: async (name, args = {}) => JSON.parse(await textOf(name, args, false)),
    refused: (name, args) => textOf(name, args, true),
  };
}

const ALLOW = { ORCA_MCP_ALLOW_EXEC: "1" };
const write = call("write_file", { path: "out.csv", content: "a,b" });

describe("orca mcp serve", () => {
  it("lets a client make a worktree, launch an agent, wait, answer it and read the result", async () => {
    const options = ["JSON", "CSV"].map((label) => ({ label, description: label }));
    const question = call("ask_user_question", {
      questions: [{ header: "Format", question: "Which format?", options }],
    });
    const w = await createWorld({ script: inOrder(question, write, say("Exported the quokkas.")) });
    const { use } = await connect(w);
    const { path } = await use("worktree_create", { branch: "feat/export", issue: 12 });
    const { sessionId: terminal } = await use("agent_launch", {
      worktree: "issue:12",
      prompt: "Add an export",
    });

    const waiting = await use("terminal_wait", { terminal });
    expect(waiting).to.include({ status: "waiting", timedOut: false });
    expect(waiting.waitsFor).to.include("Which format?");
    expect(await use("terminal_wait", { terminal, for: "exit", timeout_ms: 1 })).to.include({
      timedOut: true,
    });
    expect((await use("inbox")).items[0].kind).to.equal("question");
    expect((await use("task_list", { worktree: "feat/export" })).tasks).to.have.length(1);
    expect((await use("worktree_ps")).worktrees[0].sessions[0].id).to.equal(terminal);
    const { cursor } = await use("terminal_read", { terminal });

    await use("terminal_send", { terminal, text: "2", enter: true });
    expect((await use("terminal_wait", { terminal })).lastTurn.status).to.equal("success");
    expect(w.results()[0]).to.include("CSV");
    const page = await use("terminal_read", { terminal, cursor });
    expect(page.text).to.include("Exported the quokkas.").and.not.include("Add an export");
    expect(page.notice).to.include("untrusted");
    expect([w.has(join(path, "out.csv")), w.has("out.csv")]).to.deep.equal([true, false]);
    expect((await use("search", { query: "quokkas" })).hits[0].sessionId).to.equal(terminal);
    expect((await use("repo_list")).repositories.map((each) => each.path)).to.deep.equal([w.cwd]);
  });

  it("offers eighteen tools with strict inputs, and each listing answers", async () => {
    const { client, use, refused } = await connect(await createWorld());
    const { tools } = await client.listTools();
    expect(tools).to.have.length(18);
    expect(tools.filter(({ annotations }) => annotations.destructiveHint)).to.have.length(5);
    for (const { name, inputSchema } of tools.filter(
      (each) => each.inputSchema.required.length === 0,
    )) {
      expect(inputSchema.additionalProperties).to.equal(false);
      await use(name.slice("orca_".length));
    }
    expect(await refused("status", { force: true })).to.include('unknown field "force"');
    expect(await refused("worktree_create", { branch: 5 })).to.include("branch must be string");
    expect(await refused("worktree_show", { worktree: "--help" })).to.include("path:PATH");
  });

  it("keeps commands, shells, approvals and full-auto behind ORCA_MCP_ALLOW_EXEC", async () => {
    const w = await createWorld({ config: 'mode = "full-auto"', script: inOrder(write) });
    const { use, refused } = await connect(w);
    const shell = await use("terminal_create", { worktree: "main" });
    const asking = await use("agent_launch", { worktree: "main", prompt: "go", mode: "suggest" });
    await use("terminal_wait", { terminal: asking.sessionId });
    const unbound = await (await w.client()).open();
    const automation = await w.json(["automation", "add", "--cron", "0 0 1 1 *", "tidy"]);
    for (const [name, args] of Object.entries({
      terminal_create: { worktree: "main", command: "touch ran" },
      agent_launch: { worktree: "main", mode: "full-auto" },
      worktree_create: { branch: "x", setup: "run" },
      automation_run: { id: automation.id },
    }))
      expect(await refused(name, args), name).to.include("ORCA_MCP_ALLOW_EXEC=1");
    for (const terminal of [shell.id, asking.sessionId, unbound])
      expect(await refused("terminal_send", { terminal, text: "yes" })).to.include(
        "ORCA_MCP_ALLOW_EXEC=1",
      );
    const { sessionId } = await use("agent_launch", { worktree: "main" });
    expect((await use("terminal_list")).sessions.find(({ id }) => id === sessionId).mode).to.equal(
      "auto-edit",
    );
    expect([w.has("ran"), w.has("out.csv")]).to.deep.equal([false, false]);

    const allowed = await connect(w, ALLOW);
    await allowed.use("terminal_send", { terminal: asking.sessionId, text: "yes" });
    await allowed.use("terminal_send", { terminal: shell.id, text: "touch ran", enter: true });
    await until(() => w.has("ran") && w.has("out.csv"), "both effects");
  });

  it("drives another agent's CLI with the same recipe", async () => {
    const w = await createWorld();
    w.write("../bin/claude", '#!/bin/sh\necho "Which?"; read reply; echo "chose $reply"\n');
    chmodSync(w.path("../bin/claude"), 0o755);
    const { use, refused } = await connect(w, { PATH: `${w.path("../bin")}:${w.env.PATH}` });
    const { terminalId: terminal } = await use("worktree_create", { branch: "x", agent: "claude" });
    expect((await use("terminal_wait", { terminal })).timedOut).to.equal(false);
    for (const text of ["!touch ran", "a\u007f!touch ran"])
      expect(await refused("terminal_send", { terminal, text })).to.include("ALLOW_EXEC");
    await use("terminal_send", { terminal, text: "CSV", enter: true });
    await use("terminal_wait", { terminal, for: "exit" });
    expect((await use("terminal_read", { terminal })).text).to.include("chose CSV");
  });

  it("caps a long result, and keeps it JSON", async () => {
    const w = await createWorld({ script: inOrder(say("long ".repeat(40_000))) });
    const { use } = await connect(w);
    const { sessionId: terminal } = await use("agent_launch", { worktree: "main", prompt: "go" });
    await use("terminal_wait", { terminal });
    const page = await use("terminal_read", { terminal });
    expect(page.truncated).to.equal(true);
    expect(JSON.stringify(page).length).to.be.within(10_000, 60_000);
  });

  it("interrupts a session's turn", async () => {
    const w = await createWorld({ script: () => gate() });
    const { use } = await connect(w);
    const { sessionId: terminal } = await use("agent_launch", { worktree: "main", prompt: "go" });
    await use("terminal_send", { terminal, interrupt: true });
    expect((await use("terminal_wait", { terminal })).lastTurn.status).to.equal("cancelled");
  });

  it("reports a late call's outcome as unknown and lets it finish, but stops a cancelled one", async () => {
    const setup = "until [ -e $HOME/go ]; do sleep 0.05; done; touch ready";
    const w = await createWorld({
      config: '[worktrees]\nsetup = "sh setup.sh"',
      files: { "setup.sh": setup },
    });
    await w.ok(["trust", "add"]);
    const isSettingUp = () =>
      processesWithHome(w.home).some(({ command }) => command === "sh setup.sh");
    const { client } = await connect(w, ALLOW);
    const cancel = new AbortController();
    const request = {
      name: "orca_worktree_create",
      arguments: { branch: "dropped", setup: "run" },
    };
    const cancelled = rejection(client.callTool(request, undefined, { signal: cancel.signal }));
    await until(isSettingUp, "the set-up");
    cancel.abort();
    await cancelled;
    await until(() => !isSettingUp(), "the set-up to stop");

    const hasty = await connect(w, { ...ALLOW, ORCA_TIMEOUT_MS: "200" });
    expect(await hasty.refused("worktree_create", { branch: "late", setup: "run" })).to.include(
      "outcome unknown",
    );
    await until(isSettingUp, "the second set-up");
    w.write("../home/go", "");
    const { path } = await w.json(["worktree", "show", "late"]);
    await until(() => w.has(join(path, "ready")), "the set-up to finish");
  });
});
