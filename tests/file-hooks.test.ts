import { join } from "node:path";
import { expect } from "chai";
import { rule } from "./support/rules.ts";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const hook = (tool, command, event = "pre_tool_use") =>
  `[[hooks]]\nevent = "${event}"\ntool = "${tool}"\ncommand = '''${command} '''\n`;
const log = (name) => `cat >> "$HOME/${name}"`;
const logged = (w, name) =>
  w
    .read(join(w.home, name))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).payload.tool_call)
    .map((each) => [each.name, ...Object.values(each.arguments)]);
const patch = (...lines) =>
  call("apply_patch", { input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
const edits = (path, ...pairs) =>
  call("edit", { path, edits: pairs.map(([old_text, new_text]) => ({ old_text, new_text })) });

describe("a hook for edit or write_file", () => {
  it("sees each edit, hunk and file as a call of its own, and afterwards each file", async () => {
    const w = await createWorld({
      files: { a: "1\n2\n", b: "x\n" },
      config:
        hook("edit|write_file", `${log("both")}; echo Mind the style.`) +
        hook("edit", log("edit")) +
        hook("write_file", log("write")) +
        hook("*", log("all")) +
        hook("edit|write_file", log("after"), "post_tool_use"),
      script: inOrder(
        edits("a", ["1", "3"], ["2", "4"]),
        patch(
          "*** Update File: a\n@@\n-3\n+5\n@@\n-4\n+6",
          "*** Add File: c\n+7",
          "*** Delete File: b",
        ),
        call("edit", { path: "d", old_text: "", new_text: "8" }),
      ),
    });
    await w.ok(["exec", "go"]);
    const both = [
      ["edit", "a", "1", "3"],
      ["edit", "a", "2", "4"],
      ["edit", "a", "3\n", "5\n"],
      ["edit", "a", "4\n", "6\n"],
      ["write_file", "c", "7\n"],
      ["write_file", "b", ""],
      ["write_file", "d", "8"],
    ];
    expect(logged(w, "both")).to.eql(both);
    expect(logged(w, "all").toSpliced(2, 1)).to.eql(both);
    expect(logged(w, "all")[2][0]).to.equal("apply_patch");
    expect(logged(w, "edit")[4]).to.eql(["edit", "c", "", "7\n"]);
    expect(logged(w, "write").map(([, , content]) => content)).to.eql([
      "5\n",
      "6\n",
      "7\n",
      "",
      "8",
    ]);
    expect(logged(w, "after").map(([, path]) => path)).to.eql(["a", "a", "c", "d"]);
    expect(w.steps()[1].text.match(/Mind the style/g)).to.have.length(1);
  });

  it("refuses the whole call for one part, and rewrites one edit of several", async () => {
    const fixer = `const { arguments: args } = JSON.parse(require("fs").readFileSync(0)).payload.tool_call;
      const modified_input = { ...args, new_text: args.new_text.replace("teh", "the") };
      console.log(JSON.stringify({ action: "modify", modified_input }));`;
    const guard = `if grep -q '"new_text":"the end'; then echo '{"action":"deny"}'; fi`;
    const update = (from, to) => patch("*** Update File: a", `-${from}`, `+${to}`);
    const w = await createWorld({
      files: { a: "1\n2\n", "fix.cjs": fixer },
      config: hook("edit", `"${process.execPath}" fix.cjs`) + hook("edit", guard),
      script: inOrder(
        edits("a", ["1", "one"], ["2", "teh end"]),
        update("1", "the end"),
        update("1", "teh"),
        edits("a", ...Array.from({ length: 501 }, () => ["1", "2"])),
        edits("a", ["1", "one"], ["2", "teh two"]),
        update("one", "first"),
      ),
    });
    await w.ok(["exec", "go"]);
    const reasons = [/denied/, /denied/, /must rewrite/, /up to 500/];
    for (const [index, reason] of reasons.entries()) expect(w.results()[index]).to.match(reason);
    expect(w.read("a")).to.equal("first\nthe two\n");
  });
});

describe("a rule that denies write_file", () => {
  it("keeps edit from creating a file, and from nothing else", async () => {
    const w = await createWorld({
      config: rule("deny", "write_file"),
      script: inOrder(
        call("edit", { path: "a", old_text: "", new_text: "x" }),
        edits("b", ["", "x"], ["x", "y"]),
        call("edit", {
          path: "README.md",
          old_text: "",
          new_text: "",
          edits: [{ old_text: "sample", new_text: "better" }],
        }),
      ),
    });
    const calls = (await w.exec(["--yolo", "go"])).of("tool.call.completed");
    expect(calls.map(({ status }) => status)).to.eql(["denied", "denied", "completed"]);
    expect(w.git("status", "--porcelain")).to.equal(" M README.md\n");
  });
});
