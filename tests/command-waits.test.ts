// How long a command is waited for, and what is said of its end.
import { expect } from "chai";
import { awaitFile, onLastTask } from "./support/commands.ts";
import { pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsLinux, needsProgram } from "./support/processes.ts";
import { bash, call, gate, inOrder, lastTaskId, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const soon = { yield_time_ms: 0 };
const files = {
  "server.js": `process.on("SIGTERM", () => process.exit(0));
    const server = require("net").createServer().listen(0, "127.0.0.1", () => {
      require("fs").writeFileSync("pid", String(process.pid));
      console.log("port " + server.address().port);
    });`,
  // Silent for longer than a server must be, with a port open all the while, but never the same.
  "suite.js": `(function test(left) {
      if (left === 0) return console.log("passed");
      const server = require("net").createServer().listen(0, "127.0.0.1");
      setTimeout(() => server.close(() => test(left - 1)), 2500);
    })(3);`,
};
const outputsOf = (run) => run.of("tool.call.completed").map(({ output }) => output);

describe("a command with no yield_time_ms", () => {
  for (const sandbox of ["bubblewrap", "Landlock", "no sandbox"]) {
    it(`is waited for until it serves a port and is quiet, with ${sandbox}`, async function () {
      if (sandbox !== "no sandbox") needsLinux(this);
      if (sandbox === "bubblewrap") needsProgram(this, "bwrap");
      const w = await createWorld({
        files,
        script: inOrder(bash("node server.js | cat"), onLastTask("task_stop")),
      });
      if (sandbox === "Landlock") w.env.PATH = pathWithoutBubblewrap();
      const run = await w.exec(sandbox === "no sandbox" ? ["--yolo", "go"] : ["go"]);
      expect(outputsOf(run)[0]).to.match(/^port (\d+)\n[^]*It listens on port \1\./);
    });
  }

  it("is waited out if its ports come and go, whatever else listens", async () => {
    const w = await createWorld({
      files,
      script: inOrder(bash("node server.js", { wait_for: "port" }), bash("node suite.js")),
    });
    expect(outputsOf(await w.exec(["go"]))[1]).to.equal("passed");
  });

  it("gives way to a steer, even one from before it began, and to an interrupt", async () => {
    const steered = gate();
    const w = await createWorld({
      script: inOrder(
        bash("echo one; sleep 300"),
        () => steered.then(() => bash("sleep 300")),
        bash("echo three; sleep 300"),
      ),
    });
    const client = await w.client();
    const sessionId = await client.open();
    const steer = (text) =>
      client.request("turn/steer", { sessionId, input: [{ type: "text", text }] });
    await client.prompt(sessionId, "go");
    await client.nth("tool.output.delta");
    await steer("during");
    await until(() => w.steps().length === 2, "the second request");
    await steer("before");
    steered.open();
    await client.nth("tool.output.delta", 2);
    await client.request("turn/interrupt", { sessionId });
    await client.nth("turn.completed");
    const statuses = client.of("tool.call.completed").map(({ status }) => status);
    expect(statuses).to.deep.equal(["running", "running", "cancelled"]);
  });
});

describe("a command that ends while the model writes", () => {
  const script = (n) => `${awaitFile(`go${n}`)}; echo out-$((${n}00 + 1))`;
  const end = async (w, request, n) => {
    w.write(`go${n}`, "");
    const show = () => w.json(["task", "show", lastTaskId(request)]);
    await until(async () => (await show()).status === "completed", "its end");
  };

  it("has its output shown once, by whichever call comes next or else by a notice", async () => {
    const nextCalls = [
      onLastTask("task_wait"),
      onLastTask("task_read_output"),
      onLastTask("task_read_output", { pattern: "out" }),
      onLastTask("task_stop"),
      () => call("task_list", {}),
    ];
    const w = await createWorld({
      script: inOrder(
        ...nextCalls.flatMap((next, index) => [
          bash(script(index + 1), soon),
          (request) => end(w, request, index + 1).then(() => next(request)),
        ]),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);
    const { text } = w.steps().at(-1);
    expect(text.match(/out-\d+/g)).to.deep.equal([1, 2, 3, 4, 5].map((n) => `out-${n}01`));
    expect(text.match(/has ended:/g)).to.have.length(1);
  });

  it("is still told of after a crash of the daemon", async () => {
    const w = await createWorld({
      script: inOrder(bash(script(1), soon), async (request) => {
        await end(w, request, 1);
        await w.killDaemon();
        return bash("true");
      }),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(
      w
        .steps()
        .at(-1)
        .text.match(/out-101/g),
    ).to.have.length(1);
  });
});

describe("a server that was killed", () => {
  it("never shows exit code 0", async () => {
    const inBackground = `rm -f pid; node server.js & ${awaitFile("pid")}`;
    const w = await createWorld({
      files,
      script: inOrder(
        bash(inBackground),
        onLastTask("task_stop"),
        bash("exec node server.js", { wait_for: "port" }),
        onLastTask("task_stop"),
        bash("trap 'exit 0' TERM; sleep 300 & wait", { timeout_ms: 1200 }),
        bash("sleep 300 &", { timeout_ms: 1200 }),
        onLastTask("task_wait"),
        bash(inBackground),
        bash("kill $(cat pid); echo sent"),
        onLastTask("task_wait"),
        bash(inBackground),
      ),
    });
    const run = await w.exec(["--yolo", "go"]);
    const outputs = outputsOf(run);
    for (const index of [1, 3]) expect(outputs[index]).to.match(/cancelled[^]*Stopped/);
    for (const index of [4, 6]) expect(outputs[index]).to.match(/timed out.*timeout_ms/);
    expect(run.of("tool.call.completed")[4]).to.include({ status: "failed", exit_code: null });
    expect(outputs[9]).to.include("may have failed or been killed").and.not.include("code 0");

    const tasks = (await w.json(["task", "list", run.end.session_id]))
      .filter(({ type }) => type === "command")
      .filter(({ description }) => /server|sleep 300/.test(description))
      .reverse();
    expect(tasks.map(({ status }) => status).join(" ")).to.equal(
      "cancelled cancelled failed failed completed cancelled",
    );
    for (const task of tasks) expect(task).to.not.have.property("exitCode");
  });

  it("does not fail the verifier that left it", async () => {
    const w = await createWorld();
    await w.ok(["exec", "--verifier", "sleep 300 &", "go"]);
  });
});
