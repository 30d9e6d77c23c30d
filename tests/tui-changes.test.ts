import { expect } from "chai";
import { text, write } from "./support/changes.ts";
import { startTui } from "./support/screen.ts";
import { call, inOrder, say, until } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

/** A TUI whose first turn has changed both ends of a.txt, and made b.txt. */
async function afterChanges({ later = () => say("done"), ...options } = {}) {
  const replies = [
    call("read_file", { path: "a.txt" }),
    write("a.txt", text("ONE", "TWO")),
    write("b.txt", "new\n"),
    say("All changed"),
  ];
  const script = (request) => replies.shift() ?? later(request);
  const { w, tui } = await startTui({ files: { "a.txt": text("top", "end") }, script, ...options });
  const client = await w.client();
  tui.send("change things");
  await tui.shows("All changed");
  const isIdle = async () =>
    (await client.request("session/find", { cwd: w.cwd })).status === "idle";
  await tui.until(isIdle, "the turn to end");
  return { w, tui };
}

describe("changes in the terminal UI", () => {
  it("keeps and reverts by hunk and by file", async () => {
    const { w, tui } = await afterChanges();
    tui.send("/changes");
    await tui.shows("Changes", /a\.txt +\+2 -2/, "b.txt (added)");
    tui.press("enter");
    await tui.shows("line 1  top", "line 22  end");
    tui.press("ctrl+k");
    await tui.hides("line 1  top");
    tui.press("ctrl+r");
    await tui.shows("› b.txt (added)");
    expect(w.read("a.txt")).to.equal(text("ONE", "end"));
    tui.press("ctrl+r");
    await tui.shows("No change awaits review");
    expect(w.has("b.txt")).to.equal(false);
  });

  it("shows the diff, undoes round a conflict once asked to, and redoes", async () => {
    const { w, tui } = await afterChanges();
    tui.send("/diff");
    await tui.shows("Changes of this session", "+ ONE");
    tui.press("escape");
    await tui.hides("Changes of this session");
    w.write("a.txt", text("MINE", "TWO"));
    tui.send("/undo");
    await tui.shows("a.txt has since been changed at line 1", "Leave those files");
    tui.press("1");
    await tui.shows("Undone", "b.txt (removed)");
    expect([w.read("a.txt"), w.has("b.txt")]).to.deep.equal([text("MINE", "TWO"), false]);
    tui.send("/redo");
    await tui.shows("Redone");
    expect(w.has("b.txt")).to.equal(true);
    tui.send("/undo --overwrite");
    await until(() => !/MINE|TWO/.test(w.read("a.txt")), "the undo over the conflict");
  });

  it("rewinds to a prompt, and gives it back to be edited", async () => {
    const { w, tui } = await afterChanges();
    tui.send("/rewind");
    await tui.shows("Rewind to just before", "2 files");
    tui.press("enter");
    await tui.shows("Code and conversation");
    tui.press("enter");
    await tui.hides("All changed");
    await tui.shows("rewound to here", "change things");
    expect([w.read("a.txt"), w.has("b.txt")]).to.deep.equal([text("top", "end"), false]);
  });

  it("opens the rewind on a second Esc", async () => {
    const { tui } = await startTui();
    tui.send("hello");
    await tui.shows("● done", "Describe a task");
    tui.press("escape", "escape");
    await tui.shows("Rewind to just before");
  });

  for (const [command, words] of [
    ["/review naming", "+ONE"],
    ["/explore Where is top?", "Where is top?"],
  ]) {
    it(`runs ${command} in a subagent that cannot write`, async () => {
      const isChild = (request) => !request.said.includes("change things");
      const later = (request) => say(isChild(request) ? "CHILD-REPORT" : "Relayed the report");
      const { w, tui } = await afterChanges({ later });
      tui.send(command);
      await tui.shows("Relayed the report");
      expect(tui.text()).to.contain("CHILD-REPORT").and.not.contain("task_id");
      const child = w.steps().find(isChild);
      expect(child.said.join()).to.contain(words);
      expect(child.tools).not.to.include("edit").and.not.to.include("write_file");
      expect(w.steps().at(-1).said.join()).to.contain("CHILD-REPORT");
    });
  }

  it("shows the supervisor's guidance as a card", async () => {
    const verdicts = inOrder(say("The test is missing."), say("OK"));
    const side = (request) =>
      request.body.model === "deepseek-v4-pro" ? verdicts(request) : say("[]");
    const { tui } = await startTui({ side, args: ["--supervisor", "deepseek-v4-pro"] });
    tui.send("go");
    await tui.shows("◆ Supervisor on the finished work", "The test is missing.", "found no fault");
  });
});
