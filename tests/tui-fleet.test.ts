import { expect } from "chai";
import { startTui } from "./support/screen.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("worktrees and terminals in the overview", () => {
  it("opens a session in a worktree", async () => {
    const { w, tui } = await startTui();
    const { path } = await w.json(["worktree", "create", "fix/login", "--issue", "7"]);
    tui.send("/attach");
    await tui.shows("Worktrees", /fix\/login +repo\d* · #7/);
    tui.type("login");
    await tui.shows(/Worktree +wt_/);
    tui.press("enter");
    await tui.hides("Worktrees");
    await tui.until(
      async () => (await w.json(["sessions", "list"])).some(({ cwd }) => cwd === path),
      "a session there",
    );
  });

  it("types into a terminal, and closes it", async () => {
    const { w, tui } = await startTui();
    await w.ok(["terminal", "create", "--title", "builder"]);
    tui.send("/attach");
    await tui.shows("Terminals", "builder");
    tui.type("builder");
    await tui.shows(/Terminal +term_/);
    tui.press("enter");
    await tui.shows("leave it running");
    tui.send("echo got-$((6*7))");
    await tui.shows("got-42");
    tui.press("ctrl+]");
    await tui.shows("Terminals");
    tui.press("ctrl+x");
    await tui.shows("Close this terminal?");
    tui.press("up", "enter");
    await tui.hides("Terminals");
    await tui.until(async () => (await w.json(["terminal", "list"])).length === 0, "its end");
    expect(await w.json(["sessions", "list"])).to.have.length(1);
  });
});
