import { expect } from "chai";
import { openScreen, openTui, startTui } from "./support/screen.ts";
import { call, inOrder, say } from "./support/script.ts";
import { orcaBin, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

/** oxlint takes a literal ESC in a pattern for a slip. */
const withEsc = (pattern) => new RegExp(pattern.source.replaceAll("␛", "\u001b"), pattern.flags);

function expectRestored({ terminal, output }) {
  expect(terminal.buffer.active.type).to.equal("normal");
  expect(terminal.modes).to.include({
    mouseTrackingMode: "none",
    sendFocusMode: false,
    wraparoundMode: true,
    bracketedPasteMode: false,
  });
  const last = (pattern) => output.match(withEsc(pattern)).at(-1).slice(2);
  expect(last(/␛\[\?25[hl]/g), "the cursor").to.equal("?25h");
  expect(last(/␛\[[<>]\d*u/g), "kitty's keys").to.equal("<u");
}

describe("the terminal under the terminal UI", () => {
  const waysOut = {
    "/exit": (tui) => tui.send("/exit"),
    "Ctrl+C twice": (tui) => tui.press("ctrl+c", "ctrl+c"),
    SIGTERM: (tui) => tui.signal("SIGTERM"),
    SIGINT: (tui) => tui.signal("SIGINT"),
    "the daemon's stop": (_, w) => w.ok(["daemon", "stop"]),
  };
  for (const [way, leave] of Object.entries(waysOut)) {
    it(`is restored after ${way}`, async () => {
      const { w, tui } = await startTui();
      expect(tui.terminal.buffer.active.type).to.equal("alternate");
      await leave(tui, w);
      await tui.exited;
      expectRestored(tui);
    });
  }

  it("is restored after a crash, which is told in one line", async () => {
    const { w } = await startTui();
    w.write("crash.cjs", 'process.on("SIGUSR2", () => { throw new Error("out of the blue"); });');
    const tui = await openTui(w, ["--require", w.path("crash.cjs"), orcaBin], {
      command: process.execPath,
    });
    expect(await tui.signal("SIGUSR2")).to.equal(1);
    expectRestored(tui);
    expect(tui.text()).to.include("out of the blue");
  });

  it("goes back to the shell on Ctrl+Z, and returns on fg", async () => {
    const { w } = await startTui();
    const tui = openScreen(w, ["-i"], { command: "/bin/sh", env: { ORCA: orcaBin } });
    tui.type('"$ORCA"\r');
    await tui.shows("context left");
    tui.type("my draft");
    tui.press("ctrl+z");
    await tui.shows(/Stopped/);
    expectRestored(tui);
    tui.type("stty -a\r");
    await tui.shows(" icanon");
    tui.type("fg\r");
    await tui.shows("› my draft", "context left");
  });

  it("gets only the rows that changed", async () => {
    const { tui } = await startTui();
    tui.type("a");
    await tui.shows("› a");
    const before = tui.output.length;
    tui.type("b");
    await tui.shows("› ab");
    expect(tui.output.slice(before)).not.to.include("context left");
  });

  it("gets no colour under NO_COLOR", async () => {
    const edit = call("edit", { path: "README.md", old_text: "sample", new_text: "better" });
    const { tui } = await startTui({ env: { NO_COLOR: "1" }, script: inOrder(edit) });
    tui.send("go");
    await tui.shows("+ better", "● done");
    expect(tui.output).not.to.match(withEsc(/␛\[(\d+;)*[349]\d(;\d+)*m/));
  });

  it("gets the light theme when it reports a light background", async () => {
    const { tui } = await startTui();
    const color = () => tui.cellAt("auto-edit").getFgColor();
    const dark = color();
    tui.type("\u001b]11;rgb:ffff/ffff/ffff\u0007");
    await tui.until(() => color() !== dark, "the light theme");
  });

  it("only gets lines appended in plain mode, approvals included", async () => {
    const { w } = await startTui({
      script: inOrder(
        call("write_file", { path: "a.txt", content: "NEW\n" }),
        say("**All** written"),
      ),
    });
    const tui = openScreen(w, ["--plain", "--mode", "suggest"]);
    await tui.shows("Ready.");
    tui.send("write");
    await tui.answer("1. Allow once", "1");
    await tui.shows("You: write", "Orca: All written");
    expect(new Set(tui.output.match(withEsc(/␛.[\d;?]*./g)))).to.deep.equal(
      new Set(["\u001b[?2004h", "\u001b[K"]),
    );
    expect(tui.output).not.to.match(/[─│●]/);
  });

  it("keeps the goal's state, the commands' descriptions and the usage readable at 50 columns", async () => {
    const { tui } = await startTui({ columns: 50, rows: 20 });
    tui.type("/mod");
    await tui.shows(/\/model +Change the model and its effort/);
    tui.press("ctrl+u");
    tui.send("/goal ship it");
    await tui.shows("goal stalled", "cached", "Working toward the goal");
    expect(tui.text()).not.to.include("update_goal");
    tui.send("/usage");
    await tui.shows(/main +\S+ · deepseek-flash/);
  });

  it("shows the whole status and approval at 50 columns, and survives a tiny window", async () => {
    const content = `${"wide ".repeat(20)}END\n`;
    const { tui } = await startTui({
      columns: 50,
      rows: 20,
      args: ["--mode", "suggest"],
      script: inOrder(call("write_file", { path: "a.txt", content })),
    });
    await tui.shows("suggest · deepseek-flash max", "100% context left");
    tui.send("write");
    await tui.answer(/END[^]*Allow once[^]*Deny/);
    tui.resize(4, 2);
    await tui.until(() => tui.output.includes("…"), "the tiny frame");
    tui.resize(50, 20);
    await tui.answer("Allow once", "1");
    await tui.shows("● done", "60% cached");
  });
});
