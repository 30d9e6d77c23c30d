import { expect } from "chai";
import { startTui } from "./support/screen.ts";
import { gate, inOrder, say } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("the TUI, for a long conversation", () => {
  it("shows /compact as the user's command, for as long as it works", async () => {
    const held = gate();
    const { w, tui } = await startTui({
      script: inOrder(say("Hello there"), () => held.then(() => say("SUMMARY"))),
    });
    tui.send("hello");
    await tui.shows("Hello there");
    tui.send("/compact the greeting");
    await tui.shows("› /compact the greeting", /Compacting the conversation.*esc to interrupt/);
    held.open();

    await tui.shows(/Compacted \d+ messages/);
    await tui.hides("Compacting");
    expect(w.steps()[1].said.at(-1)).to.include("above all: the greeting");
  });

  it("remembers facts, shows their recall, and forgets one in /memory", async () => {
    const { w, tui } = await startTui();
    tui.send("/remember Deploys use the zebra script");
    await tui.shows("Remembered for this project");
    tui.send("/remember User: my name is Ann");
    await tui.shows("Remembered for you");
    tui.send("how do I deploy?");
    await tui.shows("Recalled", "zebra script", "done");
    expect(tui.text()).not.to.include("Remembered from earlier sessions");

    tui.send("/memory");
    await tui.shows("For you", "For this project");
    tui.type("Ann");
    await tui.hides("For this project");
    tui.press("ctrl+x");
    await tui.hides("my name is Ann");
    expect((await w.json(["memory", "list"])).map(({ scope }) => scope)).to.eql(["project"]);
  });

  it("finds a session in /resume by words of its transcript", async () => {
    const { w, tui } = await startTui({ script: inOrder(say("The redirect is in 登录.ts")) });
    await w.ok(["exec", "Where is it?"]);
    tui.send("/resume");
    await tui.shows("Resume a session");
    tui.type("登录");
    await tui.shows("Found in the transcript", "The redirect is in");
    tui.press("enter");
    await tui.hides("Resume a session");
    await tui.shows("› Where is it?");
  });
});
