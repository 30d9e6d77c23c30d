import { expect } from "chai";
import { awaitFile } from "./support/commands.ts";
import { rule } from "./support/rules.ts";
import { bash, expectOnlyGrowth, inOrder, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const patch = (path, from, to) =>
  `apply_patch <<'PATCH'\n*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\nPATCH`;
const worldOf = (commands, config = "") =>
  createWorld({
    files: { "lib/a": "one\n", b: "one\n" },
    config,
    script: inOrder(...commands.map((command) => bash(command))),
  });

describe("a patch among other commands", () => {
  it("runs in order, as calls of their own with one result", async () => {
    const w = await worldOf([`cd lib\ncat a\n${patch("a", "one", "two")}\ncat a; git status -s`]);
    const { of } = await w.exec(["go"]);
    const names = of("tool.call.requested").map(({ name }) => name);
    expect(names).to.deep.equal(["bash", "apply_patch", "bash"]);
    expect(w.results()).to.have.length(1);
    expect(w.results()[0]).to.match(/^one\n.*Edited lib\/a at line 1\.\ntwo\n M a/s);
    expectOnlyGrowth(w.steps());
  });

  it("stops at a step that fails or is refused", async () => {
    const w = await worldOf(
      [
        `false && ${patch("b", "one", "two")}`,
        `${patch("b", "absent", "two")}\ntouch made`,
        `${patch("lib/a", "one", "two")}\ntouch made`,
        `${patch("b", "one", "three")}\nmkdir made`,
      ],
      rule("deny", "edit", "lib/**") + rule("deny", "bash", "mkdir *"),
    );
    await w.exec(["go"]);
    const [failed, missed, deniedPatch, deniedCommand] = w.results();
    for (const result of [failed, missed, deniedPatch]) expect(result).to.match(/was not run\.]$/);
    expect(deniedPatch).to.include("A deny rule");
    expect(deniedCommand).to.match(/^Edited b at line 1\.\nA deny rule/);
    expect([w.read("lib/a"), w.read("b"), w.has("made")]).to.eql(["one\n", "three\n", false]);
  });

  it("runs each step once through a crash", async () => {
    const waits = `echo run >> runs; ${awaitFile("go")}`;
    const w = await worldOf([`${patch("b", "one", "two")}\n${waits}\n${patch("b", "two", "end")}`]);
    await w.ok(["exec", "--yolo", "--detach", "go"]);
    await until(() => w.has("runs"), "the command");
    await w.killDaemon();
    w.write("go", "");
    await until(() => w.steps().length === 2, "the next request");
    expect(w.results().map((result) => result.match(/Edited b/g).length)).to.deep.equal([2]);
    expect([w.read("runs"), w.read("b")]).to.deep.equal(["run\n", "end\n"]);
  });
});
