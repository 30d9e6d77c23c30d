import { expect } from "chai";
import { openTui, startTui } from "./support/screen.ts";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const files = {
  "AGENTS.md": "root",
  "api/AGENTS.md": "nested",
  "api/a.js": "",
  ".orca/skills/ship.md": "---\ndescription: Ships the build\n---\nSHIP-BODY",
};

async function start(script) {
  const w = await createWorld({ files, script });
  await w.ok(["trust", "add"]);
  return { w, tui: await openTui(w) };
}

describe("instructions and skills in the terminal UI", () => {
  it("/status names the skills, and the instruction files that the session has been given", async () => {
    const { tui } = await start(inOrder(call("read_file", { path: "api/a.js" })));
    tui.send("look");
    await tui.shows("● done");
    tui.send("/status");
    await tui.shows(/Instructions +AGENTS\.md\s+api\/AGENTS\.md/, /Skills[^]*ship/);
  });

  it("/skill ID and /ID send a skill with the task, and an unknown one sends nothing", async () => {
    const { w, tui } = await start(({ said }) => ({ text: `heard ${said.at(-1)}` }));
    tui.send("/skill ship one");
    await tui.shows("heard $ship one");
    tui.send("/ship two");
    await tui.shows("heard $ship two");
    tui.send("/skill nothing");
    await tui.shows("There is no skill named nothing");
    expect(w.steps().map(({ text }) => text.match(/SHIP-BODY/g).length)).to.deep.equal([1, 2]);
  });

  it("$ and @ complete a skill, and /skills picks one", async () => {
    const { tui } = await start();
    tui.type("/skills\r");
    await tui.shows("code-review");
    tui.type("ship");
    await tui.shows("Ships the build");
    tui.type("\r");
    await tui.shows("$ship");
    tui.type("$refa");
    await tui.shows("restructuring code");
    tui.type(" @secu");
    await tui.shows("auditing or hardening");
  });

  it("asks the model for an AGENTS.md on /init", async () => {
    const { w, tui } = await startTui();
    tui.send("/init");
    await tui.shows("● done");
    expect(w.steps()[0].said.join()).to.include("write its AGENTS.md");
  });
});
