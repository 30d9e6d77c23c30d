import { expect } from "chai";
import { bash, call, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const read = (path) => call("read_file", { path });
const write = (path, content = "mine\n") => call("write_file", { path, content });
const edit = (path, old_text, new_text) => call("edit", { path, old_text, new_text });
const edits = (path, ...pairs) =>
  call("edit", {
    path,
    edits: pairs.map(([old_text, new_text, replace_all]) => ({ old_text, new_text, replace_all })),
  });

async function play(files, ...replies) {
  const w = await createWorld({ files, script: inOrder(...replies) });
  await w.ok(["exec", "go"]);
  return [w, ...w.results()];
}

describe("edit", () => {
  it("makes several edits in order, or none and says which failed", async () => {
    const text = "one\r\ntwo two\r\n";
    const [w, , failed] = await play(
      { a: text, b: text, c: text },
      edits("a", ["one", "1"], ["1\ntwo", "1\n2"], ["1", "1"], ["o", "0", true]),
      edits("b", ["one", "1"], ["two", "2"]),
      call("edit", {
        path: "c",
        old_text: "",
        new_text: "",
        edits: [{ old_text: "one", new_text: "1" }],
      }),
    );
    expect(["a", "b", "c"].map((name) => w.read(name))).to.eql([
      "1\r\n2 tw0\r\n",
      text,
      "1\r\ntwo two\r\n",
    ]);
    expect(failed).to.match(/Edit 2 of 2 failed, so none was made.*matches 2 places/);
  });

  it("creates a file from an empty old_text, and says what to try after other slips", async () => {
    const [w, , , done, doubled, half, missing] = await play(
      { empty: "", a: "limit = 20\nimport a\nimport b\n" },
      edit("new/b", "", "made\n"),
      edit("empty", "", "filled\n"),
      edit("a", "limit = 10", "limit = 20"),
      edit("a", "import a", "import a\nimport b"),
      call("edit", { path: "a", old_text: "limit" }),
      edit("absent", "x", "y"),
    );
    expect([w.read("new/b"), w.read("empty")]).to.eql(["made\n", "filled\n"]);
    expect(done).to.include("already at line 1");
    expect(doubled).to.include("check that it is not doubled");
    expect(half).to.include("Give both old_text and new_text");
    expect(missing).to.include("create the file with write_file");
  });

  it("is made though it breaks the syntax, and then gives the line, as write_file does", async () => {
    const [w, sound, broken, later, created] = await play(
      { "a.js": "f(1);\nf(2);\nf(3);\n" },
      edit("a.js", "(1)", "(1, 1)"),
      edit("a.js", "(2)", "(2))"),
      edit("a.js", "(3)", "(4)"),
      write("b.json", '{\n  "a": 1\n  "b": 2\n}\n'),
    );
    expect(sound + later).not.to.match(/syntax|pars/i);
    expect(broken).to.include("syntax error at line 2");
    expect(created).to.include("syntax error at line 2 (comma expected)");
    expect(w.read("a.js")).to.include("f(2));");
  });

  it("changes a notebook's cell by its plain source, and no other byte", async () => {
    const notebook = (source, note = "# Sales", kernel = "python3") => {
      const outputs = [{ output_type: "stream", text: ["48151\n", 'df["net"]'] }];
      const cells = [
        { cell_type: "markdown", source: note },
        { cell_type: "code", source: [] },
        { cell_type: "code", source: ["# café\n", ...source], outputs },
      ];
      return JSON.stringify({ cells, metadata: { name: kernel, scale: 1 } }, null, 1)
        .replace("é", "\\u00e9")
        .replace('"scale": 1', '"scale": 1.0')
        .replaceAll("\n", "\r\n");
    };
    const [w, made, output, across] = await play(
      { "a.ipynb": notebook(['x = df["net"]\n', "print(x)"]) },
      edits(
        "a.ipynb",
        ['df["net"]\nprint(x)', 'df["gross"]\nx *= 2\nprint(x, "\\n")'],
        ["Sales", 'The "Q1"\nsales'],
      ),
      edit("a.ipynb", "48151", "0"),
      edit("a.ipynb", "sales\n# café", ""),
      edit("a.ipynb", '"name": "python3"', '"name": "julia"'),
    );
    const source = ['x = df["gross"]\n', "x *= 2\n", 'print(x, "\\n")'];
    expect(w.read("a.ipynb")).to.equal(notebook(source, '# The "Q1"\nsales', "julia"));
    expect(made).to.include("at line 2 of cell 3");
    for (const text of [output, across])
      expect(text).to.include("not found in the source of any one cell");
  });
});

describe("write_file", () => {
  it("replaces no content that the session has not seen, even after an edit or a move", async () => {
    const files = { a: "notes\n", b: "notes\n", c: "other notes\n", d: "one\ntwo\n", empty: "" };
    const [w, blind] = await play(
      files,
      write("a"),
      edit("b", "notes", "more notes"),
      write("b"),
      bash("mv c moved; head -1 d"),
      write("moved"),
      write("d"),
      write("empty"),
    );
    expect(blind).to.include("Read it first");
    const contents = ["a", "b", "moved", "d", "empty"].map((name) => w.read(name));
    expect(contents).to.eql([files.a, "more notes\n", files.c, files.d, "mine\n"]);
  });

  it("replaces a file that was read in parts only once they add up to all of it", async () => {
    const part = (path, offset, limit) => call("read_file", { path, offset, limit });
    const [short, long] = ["1\n2\n3\n4\n", "a line\n".repeat(2500)];
    const [w, , cut, , , gap] = await play(
      { long, gap: short, whole: short, edited: short },
      read("long"),
      write("long"),
      part("gap", 3),
      part("gap", 1, 1),
      write("gap"),
      part("whole", 3),
      part("whole", 1, 2),
      write("whole"),
      part("edited", 1, 2),
      edit("edited", "1", "one"),
      write("edited"),
    );
    expect(cut).to.match(/only a part of long.*offset=2001/);
    expect(gap).to.include("offset=2,");
    expect(w.results().at(-1)).to.include("only a part");
    const contents = ["long", "gap", "whole", "edited"].map((name) => w.read(name));
    expect(contents).to.eql([long, short, "mine\n", "one\n2\n3\n4\n"]);
  });

  it("says when a new file only looks like one that is there", async () => {
    const [, made] = await play({ "a\u00A0b": "old\n" }, write("a b"));
    expect(made).to.match(/^Created a b .*"a\\u00a0b"\) only looks like it/);
  });

  it("replaces what its own commands made or printed, and what it saw before a restart", async () => {
    const [w] = await play(
      { printed: "one\r\ntwo\r\n", seen: "notes\n" },
      bash("seq 3 > made; seq 4 > taken; cat printed"),
      edit("made", "2", "two"),
      read("seen"),
      say("done"),
      ...["made", "taken", "printed", "seen"].map((name) => write(name)),
    );
    w.write("taken", "the user's\n");
    await w.ok(["daemon", "stop"]);
    await w.ok(["exec", "--continue", "go on"]);
    const contents = ["made", "taken", "printed", "seen"].map((name) => w.read(name));
    expect(contents).to.eql(["mine\n", "the user's\n", "mine\r\n", "mine\n"]);
  });
});
