// Modes, rules and approvals, through the built binary.
import { symlinkSync } from "node:fs";
import { expect } from "chai";
import { attend } from "./support/attended.ts";
import { rule } from "./support/rules.ts";
import { openScreen } from "./support/screen.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const write = (path, content = "") => call("write_file", { path, content });
const statusesOf = ({ of }) => of("tool.call.completed").map(({ status }) => status);

describe("modes", () => {
  const calls = [
    call("read_file", { path: "README.md" }),
    bash("ls"),
    bash("touch b"),
    write("a"),
    write("../outside"),
  ];
  const table = {
    plan: { made: [], asked: [] },
    suggest: { made: [], asked: ["touch b", "a", "outside"] },
    "auto-edit": { made: ["a", "b"], asked: ["outside"] },
    "full-auto": { made: ["a", "b", "../outside"], asked: [] },
  };
  for (const [mode, { made, asked }] of Object.entries(table)) {
    it(`${mode} reads, and changes only what it may`, async () => {
      const world = await createWorld({ script: inOrder(...calls) });
      const session = await attend(world, { mode });
      for (const _ of asked) await session.answer("deny");
      expect((await session.ended()).map((target) => target.split("/").at(-1))).to.deep.equal(
        asked,
      );
      expect(["a", "b", "../outside"].filter(world.has)).to.deep.equal(made);
      expect(world.results()[0]).to.include("sample");
      expect(world.results()[1]).to.include("README.md");
    });
  }

  it("gives a change to the next call, while a running command keeps its sandbox", async () => {
    const running = "touch started; until [ -e go ]; do sleep 0.05; done; touch ../early";
    const world = await createWorld({
      script: inOrder(bash(running, { yield_time_ms: 30_000 }), bash("touch ../late")),
    });
    const { client, sessionId, ended } = await attend(world);
    await until(() => world.has("started"), "the command");
    await client.request("session/update", { sessionId, mode: "full-auto" });
    world.write("go", "");
    await ended();
    expect([world.has("../early"), world.has("../late")]).to.deep.equal([false, true]);
    expect(world.steps().at(-1).text).to.include("The mode is now full-auto");
  });

  it("refuses a call that the model chose before a change to plan", async () => {
    const changed = gate();
    const world = await createWorld({ script: inOrder(() => changed.then(() => write("a"))) });
    const { client, sessionId, ended } = await attend(world);
    await until(() => world.steps().length, "the request");
    await client.request("session/update", { sessionId, mode: "plan" });
    changed.open();
    await ended();
    expect(world.has("a")).to.equal(false);
  });

  it("leaves a subagent in the mode that it was launched in", async () => {
    const [launched, changed] = [gate(), gate()];
    const child = inOrder(() => (launched.open(), changed.then(() => bash("touch ../child"))));
    const parent = inOrder(
      call("subagent", { description: "help", prompt: "CHILD-TASK" }),
      bash("touch ../parent"),
    );
    const isChild = ({ body }) =>
      body.messages.some(({ role, content }) => role === "user" && content.includes("CHILD-TASK"));
    const world = await createWorld({
      script: (request) => (isChild(request) ? child : parent)(request),
    });
    const { client, sessionId, ended } = await attend(world);
    await launched;
    await client.request("session/update", { sessionId, mode: "full-auto" });
    changed.open();
    await ended();
    expect(["../child", "../parent"].filter(world.has)).to.deep.equal(["../parent"]);
  });

  it("is restored with its session, by a new daemon too", async () => {
    const world = await createWorld({ script: inOrder(say("a plan"), write("a")) });
    await world.ok(["exec", "--plan", "look"]);
    world.reboot();
    const resumed = await world.exec(["--continue", "go"]);
    expect(resumed.of("session.started")[0].approval_mode).to.equal("plan");
    expect(statusesOf(resumed)).to.deep.equal(["denied"]);
  });

  it("asks before writes in a home folder, which is no workspace", async () => {
    const world = await createWorld({ script: inOrder(bash("ls"), bash("touch a")) });
    const { code, of } = await world.exec(["go"], { cwd: world.home });
    expect([code, of("approval.requested")[0].target]).to.deep.equal([3, "touch a"]);
  });
});

describe("rules", () => {
  it("hold for a file by any tool, link or search, in full-auto too", async () => {
    const world = await createWorld({
      config: rule("deny", "read_file", "private/**"),
      files: { "private/pay.js": "function salaries() {}", "open.txt": "salaries are private" },
      script: inOrder(
        call("read_file", { path: "link/pay.js" }),
        bash("cd private && cat pay.js"),
        call("code_outline", { path: "private/pay.js" }),
        call("grep", { pattern: "salaries" }),
        call("glob", { pattern: "**/*" }),
      ),
    });
    symlinkSync("private", world.path("link"));
    const run = await world.exec(["--yolo", "go"]);
    expect(statusesOf(run)).to.deep.equal(["denied", "denied", "denied", "completed", "completed"]);
    for (const found of world.results().slice(3))
      expect(found).to.include("open.txt").and.not.include("pay.js");
  });

  it("keep credential stores out of a search of the home folder", async () => {
    const world = await createWorld({
      files: { "../home/.aws/credentials": "needle one", "../home/notes.txt": "needle two" },
      script: inOrder(call("grep", { pattern: "needle", path: "~" })),
    });
    await world.ok(["exec", "go"]);
    expect(world.results()[0]).to.include("needle two").and.not.include("needle one");
  });

  it("let a project restrict and never allow", async () => {
    const world = await createWorld({
      files: { ".orca/config.toml": rule("deny", "write_file", "a") + rule("allow", "bash", "*") },
      script: inOrder(write("a"), bash("rm -rf .git")),
    });
    await world.ok(["trust", "add"]);
    const run = await world.exec(["go"]);
    expect([run.code, ...statusesOf(run)]).to.deep.equal([3, "denied", "denied"]);
  });

  it("of a project that is marked untrusted are skipped, as stderr says", async () => {
    const world = await createWorld({
      files: { ".orca/config.toml": rule("deny", "write_file", "a") },
      script: inOrder(write("a")),
    });
    await world.ok(["trust", "remove"]);
    const { err } = await world.run(["exec", "go"]);
    expect(err).to.include("marked untrusted").and.include("orca trust add");
    expect(world.has("a")).to.equal(true);
  });

  it("are named, with the flag, when nobody can answer, and the named rule works", async () => {
    const command = "rm -rf src";
    const world = await createWorld({
      script: inOrder(bash(command), say("refused"), bash(command)),
    });
    world.write("src/a", "uncommitted");
    const { code, err } = await world.run(["exec", "go"]);
    expect([code, world.has("src")]).to.deep.equal([3, true]);
    expect(err).to.include(command).and.include("--yolo");
    const [, fields] = /entry with (.*"allow")/.exec(err);
    world.configure(`[[permissions.rules]]\n${fields.replaceAll(", ", "\n")}\n`);
    await world.ok(["exec", "go"]);
    expect(world.has("src")).to.equal(false);
  });

  it("are named with `escalate` for a command that would leave, all of which is shown", async () => {
    const command = "touch ../built && git push -q ../remote.git main";
    const world = await createWorld({
      script: inOrder(bash(command), say("refused"), bash(command)),
    });
    world.git("init", "-q", "--bare", "../remote.git");
    const { err } = await world.run(["exec", "go"]);
    expect(err).to.include("whole command runs outside the sandbox, including `touch ../built`");
    const [, fields] = /entry with (.*?"allow")/.exec(err);
    world.configure(`[[permissions.rules]]\n${fields.replaceAll(", ", "\n")}\n`);
    await world.ok(["exec", "go"]);
    expect(world.git("-C", "../remote.git", "branch")).to.include("main");
  });
});

describe("approvals", () => {
  const [a, b] = [bash("touch a"), bash("touch b")];
  const askedAfter = {
    once: ["touch a", "touch b", "rm -r src"],
    call: ["touch b", "rm -r src"],
    tool: ["rm -r src"],
  };
  for (const [scope, later] of Object.entries(askedAfter)) {
    it(`with the scope ${scope} leave ${later.join(", ")} to ask`, async () => {
      const world = await createWorld({
        script: inOrder(a, a, b, bash("rm -r src"), say("done"), a),
      });
      world.write("src/a", "uncommitted");
      const session = await attend(world, { mode: "suggest" });
      await session.answer("allow", { scope });
      for (const _ of later) await session.answer("deny");
      expect(await session.ended()).to.deep.equal(["touch a", ...later]);
      expect(world.has("a")).to.equal(true);
      expect((await world.exec(["--mode", "suggest", "another session"])).code).to.equal(3);
    });
  }

  it("for always are rules of this workspace, which `orca rules` lists and removes", async () => {
    const world = await createWorld({
      config: "# mine\n",
      files: { "../other/README.md": "" },
      script: ({ results }) => (results.length < 2 ? bash("touch a*") : say("done")),
    });
    const session = await attend(world, { mode: "suggest" });
    await session.answer("allow", { scope: "always" });
    expect(await session.ended()).to.have.length(1);
    const again = async (cwd?) => (await world.exec(["--mode", "suggest", "go"], { cwd })).code;
    expect([await again(), await again(world.path("../other"))]).to.deep.equal([0, 3]);

    const [saved, ...others] = await world.json(["rules", "list"]);
    expect(saved).to.include({ tool: "bash", pattern: "touch a\\*", folder: world.cwd });
    expect(others).to.deep.equal([]);
    await world.ok(["rules", "remove", saved.id]);
    expect(await again()).to.equal(3);
    expect(world.read("../home/.orca/config.toml")).to.include("# mine");
    expect((await world.run(["rules", "remove", saved.id])).err).to.include("no rule with the id");
  });

  for (const scope of ["call", "tool", "always"]) {
    it(`with the scope ${scope} let out of the sandbox only the command that was let out`, async () => {
      const [run, escalate] = ["sh job.sh", "It writes beside the project"];
      const world = await createWorld({
        files: { "job.sh": "echo ran >> ../log" },
        script: inOrder(
          bash(run),
          bash(run, { escalate }),
          bash(run, { escalate }),
          bash(run),
          bash(`${run} && ls`, { escalate }),
        ),
      });
      const session = await attend(world, { mode: "suggest" });
      expect(await session.answer("allow", { scope })).not.to.have.property("leavesSandbox");
      expect(await session.answer("allow", { scope })).to.include({ leavesSandbox: true });
      expect((await session.answer("deny")).target).to.equal(`${run} && ls`);
      await session.ended();
      expect(world.read("../log")).to.equal("ran\nran\n");
      if (scope !== "always") return;
      const rules = await world.json(["rules", "list"]);
      expect(rules.map((each) => each.escalate)).to.deep.equal([undefined, true]);
      expect(await world.ok(["rules", "list"])).to.include("allow outside the sandbox");
    });
  }

  it("outlive the daemon, as their grants do, and carry a note to the model", async () => {
    const world = await createWorld({ script: inOrder(a, write("c"), b) });
    const id = (await world.ok(["exec", "--detach", "--mode", "suggest", "go"])).trim();
    const waiting = (other?) =>
      until(
        async () => (await world.json(["inbox"])).find((item) => item.id !== other)?.id,
        "an approval",
      );
    const first = await waiting();
    await world.ok(["approve", first, "--scope", "tool"]);
    const second = await waiting(first);
    await world.ok(["daemon", "restart"]);
    await world.ok(["deny", second, "--note", "Call it d."]);
    await world.ok(["wait", id]);
    expect(["a", "b", "c"].filter(world.has)).to.deep.equal(["a", "b"]);
    expect(world.results()[1]).to.include("Call it d.");
  });

  it("are asked by exec on a terminal, where escapes in a command stay text", async () => {
    const world = await createWorld({
      script: inOrder(bash("touch a # \u001b[2K\rls"), write("b", "new line")),
    });
    const screen = openScreen(world, ["exec", "--mode", "suggest", "go"]);
    await screen.shows("touch a", "Allow?");
    screen.type("y\r");
    await screen.shows(/\+new line[^]*Allow\?/);
    screen.type("use c instead\r");
    expect(await screen.exited).to.equal(0);
    expect(screen.text()).to.include("touch a #");
    expect([world.has("a"), world.has("b")]).to.deep.equal([true, false]);
    expect(world.results()[1]).to.include("use c instead");
  });
});
