import { expect } from "chai";
import fc from "fast-check";
import { fitArguments } from "./arguments.ts";
import { vocabularyOf } from "./foreign-names.ts";
import { patchInCommand } from "./patch-command.ts";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const list = (items) => ({ type: "array", items });
const [string, integer, boolean] = ["string", "integer", "boolean"].map((type) => ({ type }));
const fit = (value, schema, more) => fitArguments({ x: value }, object({ x: schema }, more)).x;

describe("fitting arguments to a schema", () => {
  it("reads a string as the type that the schema wants, at any depth", () => {
    expect(fit("5", integer)).to.equal(5);
    expect(fit("1.5", { type: ["number", "null"] })).to.equal(1.5);
    expect(fit("False", { anyOf: [boolean, { type: "null" }] })).to.equal(false);
    expect(fit("2", { enum: [1, 2] })).to.equal(2);
    expect(fit("bug", list(string))).to.deep.equal(["bug"]);
    const $defs = { Node: object({ id: integer, next: { $ref: "#/$defs/Node" } }) };
    expect(
      fit('[{"id":"1","next":{"id":"2"}}]', list({ $ref: "#/$defs/Node" }), { $defs }),
    ).to.deep.equal([{ id: 1, next: { id: 2 } }]);
  });

  it("leaves a string that is wanted as one, or that would lose by it", () => {
    for (const schema of [string, { type: ["string", "integer"] }, {}])
      expect(fit("42", schema)).to.equal("42");
    for (const text of ["12345678901234567890", "1.5", "five"])
      expect(fit(text, integer)).to.equal(text);
    expect(fit('["cut', list(string))).to.equal('["cut');
  });

  it("drops a blank only where the schema has no use for it", () => {
    expect([fit(null, integer), fit("", boolean), fit("", { enum: ["a"] })]).to.deep.equal([
      undefined,
      undefined,
      undefined,
    ]);
    expect([fit(null, { type: ["integer", "null"] }), fit("", string)]).to.deep.equal([null, ""]);
  });

  it("gives back any valid arguments as they came", () => {
    const schema = object({ text: string, count: integer, tags: list(string), any: {} });
    const valid = fc.record(
      { text: fc.string(), count: fc.integer(), tags: fc.array(fc.json()), any: fc.jsonValue() },
      { requiredKeys: [], noNullPrototype: true },
    );
    fc.assert(
      fc.property(valid, (args) => void expect(fitArguments(args, schema, {})).to.deep.equal(args)),
      { seed: 15 },
    );
  });

  it("refuses what it would have to drop, but passes it to a tool that is not Orca's", () => {
    const schema = object({ path: string, edits: list(object({ old_text: string })) });
    const own = (args) => () => fitArguments(args, schema, vocabularyOf("edit"));
    expect(own({ edits: [{ old_text: "a", line: 3 }] })).to.throw(/"edits.0.line".*old_text/);
    expect(own({ path: "a", file_path: "b" })).to.throw("path is given twice");
    expect(own({ path: "a", filePath: "a", description: "Why", extra: null })()).to.deep.equal({
      path: "a",
    });
    expect(fitArguments({ file_path: "a" }, schema)).to.deep.equal({ file_path: "a" });
  });
});

describe("a patch in a command", () => {
  const patch = (folder = "") =>
    `*** Begin Patch\n*** Delete File: ${folder}a\n*** Delete File: /b\n*** End Patch`;

  it("is taken out, with its paths as seen from the command's folder", () => {
    for (const command of [`apply_patch <<EOF\n${patch()}\nEOF`, `applypatch '${patch()}'`])
      expect(patchInCommand({ command })).to.equal(patch());
    const command = `cd "my new app" && apply_patch <<"END"\n${patch()}\nEND\n`;
    expect(patchInCommand({ command, workdir: "web" })).to.equal(patch("web/my new app/"));
    const spaced = (gap, folder) => patch(folder).replaceAll("File: ", `File:${gap}`);
    for (const gap of ["", "  "])
      expect(patchInCommand({ command: `applypatch '${spaced(gap)}'`, workdir: "web" })).to.equal(
        spaced(gap, "web/"),
      );
  });

  it("is left in a command that only quotes one", () => {
    const manual = `cat > use.md <<'END'\nRun:\napply_patch <<EOF\n${patch()}\nEOF\nEND`;
    for (const command of [`cat > p <<'EOF'\n${patch()}\nEOF`, manual, "grep -r apply_patch ."])
      expect(patchInCommand({ command })).to.equal(undefined);
  });

  it("is refused beside other commands, or cut short", () => {
    const alone = `apply_patch <<EOF\n${patch()}\nEOF`;
    for (const command of [`${alone}\nnpm test`, `mkdir x && ${alone}`, alone.slice(0, -12)])
      expect(() => patchInCommand({ command })).to.throw("Nothing ran");
  });
});
