import { expect } from "chai";
import { awaitFile, pidsOf } from "./support/commands.ts";
import { startTui } from "./support/screen.ts";
import { bash, inOrder, say, until } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("commands in the terminal UI", () => {
  it("shows a ! command live, and gives its result to the model with the next prompt", async () => {
    const { w, tui } = await startTui();
    tui.send(`!echo out-$((6*7)); ${awaitFile("go")}; exit 3`);
    await tui.shows("out-42", "/tasks to type in it");
    w.write("go", "");
    await tui.shows("· exit 3", "out-42");
    expect(w.steps()).to.deep.equal([]);
    tui.send("what happened?");
    await until(() => w.steps().length > 0, "a request");
    expect(w.steps()[0].text).to.include("out-42\\n[Exit code 3.]");
  });

  it("lets the user type a password into a PTY, which the model never sees, even with echo on", async () => {
    const login = bash('read -p "Password: " word; echo "$word" > typed; echo welcome', {
      terminal: "pty",
      yield_time_ms: 120_000,
    });
    const { w, tui } = await startTui({ args: ["--yolo"], script: inOrder(login) });
    tui.send("log in");
    await tui.shows(/ \/tasks$/m);
    tui.send("/tasks");
    await tui.shows("pty · running");
    tui.press("enter");
    await tui.shows("ctrl+]", /^ *Password:$/m);
    tui.send("open-sesame");
    await tui.shows("the command has ended");
    await until(() => w.steps().length === 2, "the next request");
    expect(w.read("typed")).to.equal("open-sesame\n");
    expect(w.results()).to.deep.equal(["Password: ***********\nwelcome"]);
  });

  it("stops a command from /tasks", async () => {
    const script = inOrder(bash("sleep 340", { yield_time_ms: 0 }), say("It runs."));
    const { w, tui } = await startTui({ args: ["--yolo"], script });
    tui.send("serve");
    await tui.shows("It runs.");
    tui.send("/tasks");
    await tui.shows("command · running");
    tui.press("ctrl+s");
    await tui.shows("command · cancelled");
    expect(pidsOf(w, /^sleep 340/)).to.deep.equal([]);
  });
});
