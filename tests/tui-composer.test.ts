import { expect } from "chai";
import { openScreen, openTui, startTui } from "./support/screen.ts";
import { until } from "./support/script.ts";
import { KEY, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const sent = async (w, n = 1) => (await until(() => w.steps()[n - 1], "the request")).said.at(-1);

describe("the composer", () => {
  it("takes several lines and readline keys", async () => {
    const { w, tui } = await startTui();
    tui.type("one");
    tui.press("shift+enter");
    tui.send("two\\");
    tui.type("three wrong");
    tui.press("ctrl+w", "ctrl+a");
    tui.send("> ");
    expect(await sent(w)).to.equal("one\ntwo\n> three");
  });

  it("puts the terminal's own cursor at the caret, after wide characters too", async () => {
    const { tui } = await startTui();
    tui.type("你好ab");
    tui.press("left");
    const screen = () => tui.terminal.buffer.active;
    await tui.until(
      () => tui.rows()[screen().cursorY] === "› 你好ab" && screen().cursorX === 7,
      "the cursor",
    );
  });

  it("sends a prompt that was typed before the session was open", async () => {
    const { w } = await startTui();
    const tui = openScreen(w);
    await tui.until(() => tui.terminal.modes.bracketedPasteMode, "the terminal to be taken over");
    tui.send("early bird");
    expect(await sent(w)).to.equal("early bird");
  });

  it("has a vim mode", async () => {
    const { w, tui } = await startTui({ config: "vim_mode = true" });
    tui.type("drop keep this");
    tui.press("escape");
    await tui.shows("NORMAL");
    tui.send("0dwA!");
    expect(await sent(w)).to.equal("keep this!");
  });

  it("shows a large paste as a label, never submits it, and sends it whole", async () => {
    const { w, tui } = await startTui();
    const lines = Array.from({ length: 3000 }, (_, n) => `line ${n}\té`).join("\n");
    tui.paste(lines);
    tui.type(" explain");
    await tui.shows("[Pasted #1: 3000 lines] explain");
    expect(w.steps()).to.have.length(0);
    tui.press("enter");
    expect(await sent(w)).to.equal(`${lines} explain`);
  });

  it("gives back a prompt that the daemon refuses, and a command that does not exist", async () => {
    const { w, tui } = await startTui();
    tui.send("/nonsense now");
    await tui.shows("There is no /nonsense command", "› /nonsense now");
    tui.press("ctrl+u");
    w.configure("mode = 7");
    tui.send("my careful prompt");
    await tui.shows("config.toml", /─\n› my careful prompt\n─/);
  });

  it("leaves the composer empty when a command on its own has nothing to do", async () => {
    const { tui } = await startTui();
    tui.send("/recap");
    await tui.shows("There is nothing to recap yet.", "› Describe a task");
  });

  it("keeps the draft and the history over a restart", async () => {
    const { w, tui } = await startTui();
    tui.send("earlier prompt");
    await tui.shows("● done");
    tui.type("half a thought");
    await tui.shows("half a thought");
    await tui.signal("SIGHUP");
    const again = await openTui(w);
    await again.shows("› half a thought");
    again.press("up");
    await again.shows("› earlier prompt");
    again.press("down");
    await again.shows("› half a thought");
  });

  it("keeps a pasted key out of its history", async () => {
    const { w, tui } = await startTui();
    tui.send(`my key is ${KEY}`);
    await tui.shows("● done");
    expect(w.read(`${w.orcaHome}/tui/history.jsonl`)).to.include("my key is [secret]");
  });

  it("edits the draft in $EDITOR, and keeps it when that fails", async () => {
    const editor = `sh -c 'grep -q draft "$0" && echo "edited outside" > "$0"'`;
    const { tui } = await startTui({ env: { EDITOR: editor } });
    tui.type("draft");
    tui.press("ctrl+g");
    await tui.shows("› edited outside");
    tui.press("ctrl+g");
    await tui.shows("so the draft is as it was", "› edited outside");
  });

  it("completes @ mentions fuzzily, and the file reaches the model", async () => {
    const { w, tui } = await startTui({
      files: { "src/user profile.ts": "export const marker = 42;\n" },
    });
    tui.type("see @usrprof");
    await tui.shows("› src/user profile.ts");
    tui.press("tab");
    await tui.shows('see @"src/user profile.ts"');
    tui.press("enter");
    await sent(w);
    expect(w.steps()[0].text).to.include("marker = 42");
  });

  it("lists commands on /, keys on ?, and both in /help", async () => {
    const { tui } = await startTui({ rows: 50 });
    tui.type("?");
    await tui.answer(/ctrl\+b +Leave the turn running/, "escape");
    tui.type("/hel");
    await tui.shows(/› \/help +List every command/);
    tui.press("enter");
    await tui.shows("Commands", "/resume");
  });
});
