import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { awaitFile, onLastTask, pidsOf, untilRunning } from "./support/commands.ts";
import { bash, call, inOrder, lastTaskId, say, until } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const soon = { yield_time_ms: 0 };
const patient = { yield_time_ms: 60_000 };

/** Runs these replies in one `exec`, and gives the completed calls. */
async function play(replies, { env, ...world } = {}) {
  const w = await createWorld({ script: inOrder(...replies), ...world });
  const run = await w.exec(["--yolo", "go"], { env });
  expect(run.code, run.err).to.equal(0);
  const calls = run.of("tool.call.completed");
  return { w, run, calls, outputs: calls.map(({ output }) => output) };
}

describe("bash", () => {
  it("gives both streams in order, and the exit code", async () => {
    const { calls, run } = await play([bash("echo a; echo b > /dev/stderr; echo c; exit 3")]);
    expect(calls[0]).to.include({ status: "failed", exit_code: 3 });
    expect(calls[0].output).to.equal("a\nb\nc\n[Exit code 3.]");
    const streamed = run.of("tool.output.delta").map(({ chunk }) => chunk);
    expect(streamed.join("")).to.equal("a\nb\nc\n");
  });

  it("never waits for stdin, a pager or an editor", async () => {
    const script = "cat; git -p log --format=%s; git commit -q --amend; echo through";
    const env = { GIT_PAGER: "sleep 300", GIT_EDITOR: "sleep 300" };
    expect((await play([bash(script)], { env })).outputs).to.deep.equal(["start\nthrough"]);
  });

  it("runs in workdir, and names a folder that is missing", async () => {
    const { w, outputs } = await play(
      [bash("pwd", { workdir: "sub" }), bash("pwd", { workdir: "nope" }), bash("a\0b"), bash(" ")],
      { files: { "sub/f": "" } },
    );
    expect(outputs).to.deep.equal([
      w.path("sub"),
      `There is no folder ${w.path("nope")}. Correct workdir, or leave it out and make the folder first.`,
      "A command cannot hold a NUL character. Write it as printf '\\0'.",
      "The command is empty. Put the script in `command`.",
    ]);
  });

  it("runs a script longer than one argument may be, and survives its own pkill -f", async () => {
    const body = "é".repeat(150_000);
    const { w, outputs } = await play([
      bash(`cat > big <<'END'\n${body}\nEND`),
      bash("grep -c a-rare-word /proc/$$/cmdline; true"),
    ]);
    expect(w.read("big") === `${body}\n`).to.equal(true);
    expect(outputs[1]).to.equal("0");
  });

  it("uses the shell that ORCA_SHELL names, and tells the model", async () => {
    const { w, outputs } = await play([bash("echo $0")], { env: { ORCA_SHELL: "/bin/sh" } });
    expect(outputs[0]).to.equal("/bin/sh");
    expect(JSON.stringify(w.steps()[0].body)).to.include("runs its commands with sh");
  });

  it("hides provider keys from commands, except those in pass_env", async () => {
    const { outputs } = await play([bash('echo "${DEEPSEEK_API_KEY:-none} ${#OPENAI_API_KEY}"')], {
      config: 'pass_env = ["OPENAI_API_KEY"]',
      env: { OPENAI_API_KEY: "12345" },
    });
    expect(outputs[0]).to.equal("none 5");
  });

  it("hands a command no descriptor of the store or of another command's PTY", async () => {
    const { outputs } = await play([
      bash("sleep 300", { terminal: "pty", ...soon }),
      bash("ls -l /proc/self/fd"),
    ]);
    expect(outputs[1])
      .to.include("pipe:")
      .and.not.match(/\.orca|ptmx/);
  });

  it("masks a key that a command prints in two parts", async () => {
    const script = `printf 'key '; head -c 20 key; ${awaitFile("go")}; tail -c +21 key`;
    const { w, run, outputs } = await play(
      [
        bash(script, { wait_for: "key", ...patient }),
        onLastTask("task_read_output"),
        bash("touch go"),
        onLastTask("task_wait"),
        onLastTask("task_read_output", { cursor: 10 }),
      ],
      { files: { key: KEY } },
    );
    expect(outputs.at(-1)).to.include("masked]");
    const all = JSON.stringify([run.events, w.steps().at(-1).body]);
    expect(all).to.not.include(KEY.slice(6, 18)).and.not.include(KEY.slice(-12));
  });

  it("stops the whole tree at timeout_ms, however its processes detached", async () => {
    const script = "(setsid sleep 301 >/dev/null 2>&1 &); (trap '' TERM; sleep 302) & sleep 303";
    const { w, calls } = await play([
      bash(script, { timeout_ms: 1000, lifetime: "workspace", ...patient }),
    ]);
    expect(calls[0].status).to.equal("failed");
    expect(calls[0].output).to.include("timeout_ms");
    expect(pidsOf(w, /^sleep 30/)).to.deep.equal([]);
  });

  it("returns when the shell ends, and stops what it left when the run does", async () => {
    const { w, calls } = await play([bash("sleep 304 & echo started", patient)]);
    expect(calls[0]).to.include({ status: "completed", exit_code: 0 });
    expect(calls[0].output).to.match(/^started\n.*background.*\ntask_id: /);
    expect(pidsOf(w, /^sleep 304/)).to.deep.equal([]);
  });

  it("returns once wait_for matches, and is not stalled by a pattern that backtracks", async () => {
    const { calls } = await play([
      bash("echo on port 80; sleep 300", { wait_for: "port \\d+", yield_time_ms: 300_000 }),
      bash(`echo ${"a".repeat(60)}b; sleep 300`, { wait_for: "^(a+)+$", yield_time_ms: 500 }),
    ]);
    expect(calls.map(({ status }) => status)).to.deep.equal(["running", "running"]);
    expect(calls[0].output).to.include("on port 80").and.not.include("wait_for");
    expect(calls[1].output).to.include("has not matched");
  });

  it("keeps the head and the tail of endless output within the cap", async () => {
    const { w, calls, outputs } = await play([
      bash("echo FIRST; yes | head -c 60000000; echo LAST", patient),
      onLastTask("task_read_output", { cursor: 30_000_000 }),
    ]);
    expect(calls[0].truncated).to.equal(true);
    expect(outputs[0]).to.match(/^FIRST\n[y\n]+\[\d+ bytes left out.*\n[y\n]+LAST\ntask_id/);
    expect(outputs[1]).to.match(/^\[\d+ bytes of output were not kept/);
    const folder = join(w.orcaHome, "output");
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).to.be.at.most(12 * 2 ** 20);
  });

  it("leaves no file for a command that its result tells in full", async () => {
    const { w } = await play([bash("echo brief")]);
    await until(() => readdirSync(join(w.orcaHome, "output")).length === 0, "no output files");
  });

  it("has its kept output deleted with its session", async () => {
    const { w, run } = await play([bash("seq 20000", patient)]);
    expect(readdirSync(join(w.orcaHome, "output"))).to.have.length(1);
    await w.ok(["sessions", "delete", run.end.session_id]);
    expect(readdirSync(join(w.orcaHome, "output"))).to.deep.equal([]);
  });
});

describe("a command that outlasts its call", () => {
  it("is paged by cursor with nothing lost or repeated", async () => {
    const next = (request) => {
      const [, cursor, isEnd] = /cursor: (\d+) \((the end)?/.exec(request.results.at(-1));
      return isEnd ? say("done") : onLastTask("task_read_output", { cursor: +cursor })(request);
    };
    const first = onLastTask("task_read_output", { cursor: 0 });
    const { outputs } = await play([bash("seq 20000", patient), first, ...Array(9).fill(next)]);
    const numbers = outputs.slice(1).flatMap((page) => page.split("\n").slice(0, -3).map(Number));
    expect(numbers).to.deep.equal(Array.from({ length: 20_000 }, (_, index) => index + 1));
  });

  it("has its end told once, in a bounded notice", async () => {
    const w = await createWorld({
      script: inOrder(
        bash(`${awaitFile("go")}; seq 50000; exit 4`, soon),
        async (request) => {
          w.write("go", "");
          const show = () => w.json(["task", "show", lastTaskId(request)]);
          await until(async () => (await show()).status === "failed", "its end");
          return bash("true");
        },
        bash("true"),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);
    const notices = w.steps()[3].body.messages.filter(({ content }) => /has ended/.test(content));
    expect(notices).to.have.length(1);
    expect(notices[0].content)
      .to.match(/\n50000\n\[Exit code 4/)
      .and.have.length.below(6000);
    expect(w.steps()[2].text).to.include("has ended");
  });

  it("has the secrets of a file that it names masked in that notice", async () => {
    const w = await createWorld({
      script: inOrder(bash(`${awaitFile("go")}; cat ../.env`, soon), async (request) => {
        w.write("go", "");
        const show = () => w.json(["task", "show", lastTaskId(request)]);
        await until(async () => (await show()).status === "completed", "its end");
        return bash("true");
      }),
    });
    w.write("../.env", "API_TOKEN=Zq81mXw4Lp09vTk3Rb\n");
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.steps()[2].text).to.include("API_TOKEN=").and.not.include("Zq81mXw4");
  });

  it("gets no notice when task_wait has told of its end", async () => {
    const { w, outputs } = await play([bash("sleep 1; echo late", soon), onLastTask("task_wait")]);
    expect(outputs[1]).to.match(/completed.*\nlate\n\[Exit code 0/);
    expect(w.steps().at(-1).text).to.not.include("has ended:");
  });

  it("is pointed out once to a model that finishes an exec run, and then stopped", async () => {
    const { w } = await play([bash("sleep 305", soon), say("first"), say("second"), say("third")]);
    expect(w.steps()).to.have.length(3);
    expect(w.steps()[2].text).to.include("still running, and are stopped");
    expect(pidsOf(w, /^sleep 305/)).to.deep.equal([]);
  });

  it("can be waited for with any, listed and stopped", async () => {
    const ids = (request) =>
      request.results.slice(0, 2).map((text) => /task_id: (\S+)/.exec(text)[1]);
    const { outputs } = await play([
      bash("sleep 306", soon),
      bash("sleep 1", soon),
      (request) => call("task_wait", { task_ids: ids(request), condition: "any" }),
      (request) => call("task_stop", { task_id: ids(request)[0] }),
      call("task_list", {}),
      call("task_stop", { task_id: "task_0" }),
    ]);
    expect(outputs[2]).to.match(/running: sleep 306[^]*completed: sleep 1/);
    expect(outputs[4]).to.include("cancelled: sleep 306");
    expect(outputs[5]).to.include('no task "task_0"');
  });

  it("outlives its run with the workspace lifetime, and only then can another session stop it", async () => {
    const w = await createWorld({
      script: inOrder(
        bash("sleep 307", { lifetime: "workspace", ...soon }),
        say("left"),
        call("task_list", {}),
        (request) => call("task_stop", { task_id: request.results[0].split(" ")[0] }),
      ),
    });
    await w.ok(["exec", "--yolo", "start"]);
    await untilRunning(w, /^sleep 307/, 1);
    expect((await w.run(["daemon", "stop"])).err).to.include("--force");
    await w.ok(["exec", "--yolo", "stop it"]);
    expect(pidsOf(w, /^sleep 307/)).to.deep.equal([]);
  });

  it("is listed, shown and stopped by orca task", async () => {
    const { w } = await play([
      bash("echo up; sleep 308", { lifetime: "workspace", wait_for: "up", ...patient }),
    ]);
    const [{ id, type }] = await w.json(["task", "list"]);
    expect(type).to.equal("command");
    expect(await w.ok(["task", "show", id])).to.match(/running[^]*\nup\n/);
    expect((await w.json(["task", "stop", id])).status).to.equal("cancelled");
    expect(pidsOf(w, /^sleep 308/)).to.deep.equal([]);
    expect((await w.run(["task", "stop", "nope"])).err).to.include('No task has the id "nope"');
  });

  it("shares task_wait with a background subagent, whose report it gives", async () => {
    const parent = inOrder(
      call("subagent", { description: "look", prompt: "CHILD-JOB", background: true }),
      onLastTask("task_wait"),
    );
    const script = (request) =>
      request.text.includes("You are a subagent") ? say("THE-FINDING") : parent(request);
    const { outputs } = await play([], { script });
    expect(outputs[1]).to.match(/subagent, completed: look\nTHE-FINDING/);
  });
});

describe("a command on a PTY", () => {
  const pty = (script, more) => bash(script, { terminal: "pty", ...patient, ...more });

  it("takes lines, an end of input and Ctrl+C", async () => {
    const { outputs } = await play([
      pty("echo ready; wc -c", { wait_for: "ready" }),
      onLastTask("task_send_input", { chars: "one\ntwo", eof: true, ...patient }),
      pty("trap 'echo caught; exit 0' INT; echo ready; read", { wait_for: "ready" }),
      onLastTask("task_send_input", { chars: "\u0003", ...patient }),
    ]);
    expect(outputs[1]).to.equal("one\ntwo7");
    expect(outputs[3]).to.include("caught");
  });

  it("shows its screen, also after its end", async () => {
    const { outputs } = await play([
      pty("printf 'old\\033[2J\\033[Htop\\033[3;5Hlow'; read", { wait_for: "low" }),
      onLastTask("task_read_output", { screen: true }),
      onLastTask("task_stop"),
      onLastTask("task_read_output", { screen: true }),
    ]);
    for (const shown of [outputs[1], outputs[3]]) expect(shown).to.match(/^top\n\n {4}low\n\[/);
  });

  it("loses none of the output that it writes as it exits", async () => {
    const { outputs } = await play(Array(15).fill(pty("seq 20000")));
    for (const output of outputs) expect(output).to.include("\n19999\n20000\n");
  });

  it("says how it ended when it is typed into too late", async () => {
    const { calls } = await play([
      pty(`${awaitFile("go")}; echo bye; exit 5`, soon),
      bash("touch go"),
      onLastTask("task_wait"),
      onLastTask("task_send_input", { chars: "x" }),
    ]);
    expect(calls[3].status).to.equal("failed");
    expect(calls[3].output).to.match(/Exit code 5[^]*Nothing was typed.*Start it again/);
  });

  it("is the only kind that takes input", async () => {
    const { outputs } = await play([
      bash("sleep 300", soon),
      onLastTask("task_send_input", { chars: "x" }),
    ]);
    expect(outputs[1]).to.include('terminal: "pty"');
  });

  it("does not let a deny rule be passed by typing into an approved shell", async () => {
    const w = await createWorld({
      script: inOrder(
        pty("bash --norc", soon),
        onLastTask("task_send_input", { chars: "tou", ...soon }),
        onLastTask("task_send_input", { chars: "ch made\n" }),
      ),
      config: '[[permissions.rules]]\ntool = "bash"\npattern = "touch *"\ndecision = "deny"',
    });
    const client = await w.client();
    const sessionId = await client.open({ mode: "full-auto" });
    await client.prompt(sessionId, "go");
    const { id } = await client.nth("approval.requested");
    await client.request("approval/respond", { sessionId, id, decision: "allow" });
    expect((await client.nth("tool.call.completed", 3)).status).to.equal("denied");
    expect(w.has("made")).to.equal(false);
  });
});
