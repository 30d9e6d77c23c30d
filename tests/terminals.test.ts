import { expect } from "chai";
import { pidsOf, untilRunning } from "./support/commands.ts";
import { kill } from "./support/processes.ts";
import { openScreen } from "./support/screen.ts";
import { rejection, until } from "./support/script.ts";
import { KEY, createWorld } from "./support/world.ts";

async function openTerminal(...args) {
  const w = await createWorld();
  const id = (await w.ok(["terminal", "create", ...args])).trim();
  const screen = () => w.ok(["terminal", "read", id, "--screen"]);
  return {
    w,
    id,
    screen,
    enter: (line) => w.ok(["terminal", "send", id, "--enter", "--", line]),
    shows: (text) => until(async () => (await screen()).includes(text), text),
  };
}

describe("a terminal", () => {
  it("has the user's folder and whole environment, and its reads mask keys", async () => {
    const { w, id, enter, shows, screen } = await openTerminal();
    await enter('echo "$PWD ${#DEEPSEEK_API_KEY} $DEEPSEEK_API_KEY"');
    await shows(`${w.cwd} ${KEY.length} `);
    expect((await screen()) + (await w.ok(["terminal", "read", id]))).to.not.include(KEY);
  });

  it("keeps its state through a crash of the daemon, and reads on from a cursor", async () => {
    const { w, id, enter, shows } = await openTerminal();
    await enter("n=6; echo set-$n");
    await shows("set-6");
    const { cursor } = await w.json(["terminal", "read", id]);
    await w.killDaemon();
    await enter("echo got-$((n*7))");
    await shows("got-42");
    const { text } = await w.json(["terminal", "read", id, "--cursor", String(cursor)]);
    expect(text).to.include("got-42").and.not.include("set-6");
  });

  it("is interrupted, waited for, and still readable after its exit", async () => {
    const { w, id, enter, screen } = await openTerminal();
    await enter("sleep 330");
    await untilRunning(w, /^sleep 330/, 1);
    expect((await w.run(["terminal", "wait", id, "--timeout", "0.1"])).code).to.equal(124);
    await w.ok(["terminal", "send", id, "--interrupt"]);
    await untilRunning(w, /^sleep 330/, 0);
    await enter("echo bye-$((1+1)); exit 7");
    expect(await w.ok(["terminal", "wait", id, "--for", "exit"])).to.equal("exited (7)\n");
    await w.ok(["daemon", "stop"]);
    expect(await screen()).to.include("bye-2");
    expect((await w.run(["terminal", "send", id, "x"])).err).to.include("has ended");
  });

  it("is idle only once it has drawn something and then paused", async () => {
    const { w, id, screen } = await openTerminal("--command", "sleep 2.5; echo drawn; read");
    expect(await w.ok(["terminal", "wait", id, "--for", "tui-idle"])).to.equal("idle\n");
    expect(await screen()).to.include("drawn");
  });

  it("is closed with all that runs in it", async () => {
    const { w, id, enter } = await openTerminal();
    await enter("nohup sleep 331 & sleep 332");
    await untilRunning(w, /^sleep 33[12]/, 2);
    expect((await w.run(["daemon", "stop"])).err).to.include("--force");
    await w.ok(["terminal", "close", id]);
    expect(pidsOf(w, /^sleep 33/)).to.deep.equal([]);
    expect(await w.json(["terminal", "list"])).to.deep.equal([]);
    expect((await w.run(["terminal", "read", id])).err).to.include("No terminal has the id");
  });

  it("is listed as lost when the task host dies, and what it left running is stopped", async () => {
    const { w, id, enter } = await openTerminal();
    await enter("trap '' HUP; sleep 332");
    await untilRunning(w, /^sleep 332/, 1);
    kill(pidsOf(w, /orca-host/)[0]);
    expect(await w.ok(["terminal", "wait", id])).to.equal("lost\n");
    await untilRunning(w, /^sleep 332/, 0);
  });

  it("starts an agent with its arguments as data, and answers its questions to the terminal", async () => {
    const w = await createWorld();
    const client = await w.client();
    const script = 'printf "%s\\n\\033[6n" "$1"; read -sdR at; echo "row ${at#*[}"';
    const argv = ["bash", "-c", script, "-", "$(touch ran); -x"];
    const place = { cwd: w.cwd, env: w.env };
    const { id, kind } = await client.request("terminal/create", { ...place, argv, agent: "mine" });
    await client.request("terminal/wait", { id, for: "exit" });
    const { text } = await client.request("terminal/read", { id });
    expect(text).to.include("$(touch ran); -x\n").and.include("row 2;1");
    expect([kind, w.has("ran")]).to.deep.equal(["agent", false]);
    const missing = client.request("terminal/create", { ...place, argv: ["no-such-agent"] });
    expect((await rejection(missing)).message).to.include("not installed");
  });

  it("restores its screen on attach, takes keys across a restart, and runs on after Ctrl+]", async () => {
    const { w, id, enter, shows } = await openTerminal();
    await enter("echo before-$((1+1))");
    await shows("before-2");
    const attached = openScreen(w, ["terminal", "attach", "--json", id], { columns: 90, rows: 20 });
    await attached.shows("before-2");
    await w.ok(["daemon", "restart"]);
    attached.type("stty size\r");
    await attached.shows("20 90");
    attached.type("\u001d");
    expect(await attached.exited).to.equal(0);
    await attached.shows('"detached": true');
    expect((await w.json(["terminal", "list"]))[0]).to.include({
      kind: "shell",
      status: "running",
    });
  });
});
