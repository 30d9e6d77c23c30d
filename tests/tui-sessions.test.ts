import { appendFileSync } from "node:fs";
import { expect } from "chai";
import { openScreen, openTui, startTui } from "./support/screen.ts";
import { call, gate, inOrder, say, until } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const echo = ({ said }) => say(`answer to ${said.at(-1)}`);
const titles = async (w, ...flags) =>
  (await w.json(["sessions", "list", ...flags])).map(({ title }) => title);
const config = (w) => w.read(`${w.orcaHome}/config.toml`);

describe("the first run", () => {
  it("asks for trust, a key and the default mode, and only once", async () => {
    const w = await createWorld();
    delete w.env.DEEPSEEK_API_KEY;
    const tui = openScreen(w);
    await tui.answer("Do you trust this folder?", "1");
    await tui.shows("Enter an API key");
    tui.paste(KEY);
    await tui.answer("••••", "enter");
    await tui.answer("› 2. auto-edit", "1");
    await tui.shows("suggest ·");
    tui.send("hi");
    await tui.shows("● done");
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${KEY}`);
    expect(tui.output).not.to.include(KEY);
    await (await openTui(w)).shows("suggest ·");
  });

  it("goes on untrusted, without the project's configuration, until /trust", async () => {
    const w = await createWorld({
      config: 'mode = "auto-edit"',
      files: { ".orca/config.toml": 'model = "deepseek-v4-pro"' },
    });
    const tui = openScreen(w);
    await tui.answer("Continue untrusted", "2");
    await tui.shows("deepseek-flash", /run\s+\/trust/);
    tui.send("/trust");
    await tui.answer("Do you trust this folder?", "1");
    await tui.shows("This folder is trusted");
    tui.send("/new");
    await tui.shows("deepseek-v4-pro");
  });

  it("points to /login when a prompt meets a missing key", async () => {
    const { tui } = await startTui();
    tui.send("/model anthropic/claude-sonnet-5-6");
    await tui.shows("saved for new sessions");
    tui.send("hi");
    await tui.shows("Run /login anthropic, or set");
  });

  it("names a fault in the configuration, on the normal screen", async () => {
    const tui = openScreen(await createWorld({ config: "theme = 3" }));
    expect(await tui.exited).to.equal(1);
    expect(tui.text()).to.match(/config\.toml[^]*theme/);
  });
});

describe("sessions in the terminal UI", () => {
  it("starts, names, forks and resumes sessions", async () => {
    const { w, tui } = await startTui({ script: echo });
    tui.send("apples");
    await tui.shows("answer to apples");
    tui.send("/rename Fruit");
    await tui.shows("Renamed to Fruit");
    tui.send("/fork");
    await tui.shows("Forked from", "answer to apples");
    tui.send("/new");
    await tui.hides("apples");
    tui.send("/resume");
    await tui.shows("Resume a session", w.cwd, "Fruit (fork)");
    tui.press("down", "enter");
    await tui.shows("answer to apples");
    expect(tui.text()).not.to.include("Forked from");
    await until(async () => (await titles(w)).length === 2, "the unused session to go");
  });

  it("starts afresh on /clear, and keeps the earlier session", async () => {
    const { w, tui } = await startTui();
    tui.send("the old topic");
    await tui.shows("● done");
    tui.send("/clear");
    await tui.hides("the old topic");
    tui.send("the new topic");
    await tui.shows("● done");
    expect(w.steps().at(-1).text).not.to.include("the old topic");
    expect(await w.json(["sessions", "list"])).to.have.length(2);
  });

  it("renames, archives, deletes and copies the id of a session in the picker", async () => {
    const w = await createWorld({ script: echo });
    for (const prompt of ["oldest", "middle", "newest"]) await w.ok(["exec", prompt]);
    const [{ id }] = await w.json(["sessions", "list"]);
    const tui = openScreen(w, ["--resume"]);
    await tui.answer("› newest", "ctrl+y");
    await tui.until(() => tui.clipboard === id, "the id");
    tui.press("ctrl+a");
    await tui.answer("› middle", "ctrl+x");
    await tui.answer("Delete this session?", "1");
    await tui.answer("› oldest", "ctrl+r");
    await tui.shows("Rename the session");
    tui.send(" one");
    await tui.answer("› oldest one", "tab");
    await tui.shows("(archived)", "newest");
    expect(await titles(w)).to.deep.equal(["oldest one"]);
  });

  it("saves the model and the effort for new sessions", async () => {
    const { w, tui } = await startTui();
    tui.send("/model");
    await tui.shows("deepseek-v4-pro");
    tui.type("v4-pro");
    await tui.answer("› deepseek-v4-pro", "enter");
    await tui.answer("Reasoning effort", "1");
    await tui.shows("saved for new sessions");
    tui.send("hi");
    await tui.shows("● done");
    expect(w.steps()[0].model).to.equal("deepseek-v4-pro");
    await (await openTui(w)).shows("deepseek-v4-pro low");
  });

  it("does not save another vendor's model that lacks its provider", async () => {
    const { w, tui } = await startTui();
    tui.send("/model gpt-5");
    await tui.shows("as in PROVIDER/gpt-5");
    expect(await w.json(["config"])).to.not.have.property("model");
    await tui.shows("deepseek-flash max");
    tui.press("ctrl+u");
    tui.send("/model deepseek/gpt-5");
    await tui.shows("saved for new sessions");
  });

  it("changes the model of this session alone when config.toml cannot be changed", async () => {
    const { w, tui } = await startTui();
    appendFileSync(`${w.orcaHome}/config.toml`, "\n# caf\xe9\n", "latin1");
    tui.send("/model deepseek-v4-pro");
    await tui.shows("Changed for this session only", "deepseek-v4-pro max");
  });

  it("offers no filter for an empty list", async () => {
    const { tui } = await startTui();
    tui.send("/queue");
    await tui.shows("Nothing is queued.");
    expect(tui.text()).to.not.contain("Type to filter");
  });

  it("changes settings in /config, at once and for good", async () => {
    const { w, tui } = await startTui();
    const dark = tui.cellAt("auto-edit").getFgColor();
    tui.send("/config");
    await tui.answer(/Theme +auto/, "enter");
    await tui.answer(/Theme +dark/, "enter");
    await tui.answer(/Theme +light/, "escape");
    await tui.shows("auto-edit ·");
    expect(tui.cellAt("auto-edit").getFgColor()).not.to.equal(dark);
    expect(config(w)).to.include('theme = "light"');
  });

  it("reports the status and the cost", async () => {
    const { tui } = await startTui({ rows: 40 });
    tui.send("hi");
    await tui.shows("● done");
    tui.send("/status");
    await tui.shows("(trusted)", /Sandbox +\S/, /Context +110 of/);
    tui.send("/cost");
    await tui.shows("60% from the cache");
  });
});

describe("the terminal UI and the daemon", () => {
  async function startWorking(options) {
    const held = gate();
    const { w, tui } = await startTui({
      script: () => held.then(() => say("still here")),
      ...options,
    });
    tui.send("long job");
    await until(() => w.steps().length, "the request");
    await tui.shows("esc to interrupt");
    const status = async () => (await w.json(["sessions", "list"]))[0];
    return { w, tui, held, status };
  }

  it("detaches when the terminal closes, and others watch the work end", async () => {
    const { w, tui, held, status } = await startWorking();
    await tui.signal("SIGHUP");
    const { id } = await status();
    const watchers = [
      await openTui(w, ["attach", id]),
      await openTui(w, ["attach", id.slice(0, 6)], { columns: 50 }),
    ];
    held.open();
    for (const watcher of watchers) await watcher.shows("› long job", "● still here");
  });

  it("asks before it quits during work, and prints the way back", async () => {
    const { tui, status } = await startWorking();
    tui.send("/exit");
    await tui.answer("Leave it running", "1");
    expect(await tui.exited).to.equal(0);
    const session = await status();
    expect(session.status).to.equal("running");
    expect(tui.text()).to.include(`orca attach ${session.id}`);
  });

  it("stops the work on the way out when told to", async () => {
    const { tui, status } = await startWorking();
    tui.press("ctrl+d");
    await tui.answer("Stop it and quit", "2");
    await tui.exited;
    const session = await status();
    expect(session.status).to.equal("idle");
    expect(tui.text()).to.include(`orca --resume ${session.id}`);
  });

  it("gives a daemon's restart a notice, and goes on", async () => {
    const { w, tui, held } = await startWorking();
    await w.ok(["daemon", "restart"]);
    await tui.until(() => tui.output.includes("Reconnected"), "the notice");
    held.open();
    await tui.shows("● still here");
    expect(tui.text().match(/long job/g)).to.have.length(1);
  });

  it("offers to continue a turn that a reboot cut off", async () => {
    const { w, held, status } = await startWorking();
    const { id } = await status();
    w.reboot();
    const tui = openScreen(w, ["attach", id]);
    await tui.answer("This turn was cut off", "1");
    held.open();
    await tui.shows("● still here");
  });

  it("lists every session live, those that need the user first", async () => {
    const held = gate();
    const write = call("write_file", { path: "a.txt", content: "x" });
    const w = await createWorld({ script: inOrder(() => held.then(() => write), say("fine")) });
    await w.ok(["exec", "--detach", "--mode", "suggest", "asks later"]);
    await until(() => w.steps().length, "the request");
    await w.ok(["exec", "finished job"]);
    const tui = openScreen(w, ["attach"]);
    await tui.shows(/Running\n.*asks later[^]*Idle\n.*finished job/);
    held.open();
    await tui.answer(/Needs you\n.*asks later[^]*Asks +write_file/, "enter");
    await tui.shows("Allow once");
  });
});
