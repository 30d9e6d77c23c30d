import { expect } from "chai";
import fc from "fast-check";
import { fitArguments } from "./arguments.ts";
import { vocabularyOf } from "./foreign-names.ts";
import { stepsOfCommand } from "./patch-command.ts";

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
  const alone = `apply_patch <<EOF\n${patch()}\nEOF`;
  const textsOf = (command, workdir?) =>
    stepsOfCommand({ command, workdir })?.map(({ args }) => args.input ?? args.command);

  it("is taken out, with its paths as seen from the command's folder", () => {
    for (const command of [`apply_patch <<EOF\n${patch()}\nEOF`, `applypatch '${patch()}'`])
      expect(textsOf(command)).to.eql([patch()]);
    const command = `cd "my new app" && apply_patch <<"END"\n${patch()}\nEND\n`;
    expect(textsOf(command, "web")).to.eql([patch("web/my new app/")]);
    const spaced = (gap, folder) => patch(folder).replaceAll("File: ", `File:${gap}`);
    for (const gap of ["", "  "])
      expect(textsOf(`applypatch '${spaced(gap)}'`, "web")).to.eql([spaced(gap, "web/")]);
  });

  it("is left in a command that only quotes one", () => {
    for (const command of [
      `cat > p <<'EOF'\n${patch()}\nEOF`,
      `cat > s <<END\n${alone}\nEND`,
      "grep -r apply_patch .",
    ])
      expect(textsOf(command)).to.equal(undefined);
  });

  it("is parted from the commands round it, which keep a leading cd and set", () => {
    expect(textsOf(`mkdir x && ${alone}\na; b\n${alone}`)).to.eql([
      "mkdir x",
      patch(),
      "a; b",
      patch(),
    ]);
    expect(textsOf(`applypatch '${patch()}' && a`)).to.eql([patch(), "a"]);
    expect(textsOf(`cat > f <<END\ntext\nEND\n${alone}`)).to.eql([
      "cat > f <<END\ntext\nEND",
      patch(),
    ]);
    const lead = "set -euo pipefail\ncd lib && ";
    expect(textsOf(`${lead}apply_patch <<EOF && a\n${patch()}\nEOF\nb`)).to.eql([
      patch("lib/"),
      `${lead}a\nb`,
    ]);
  });

  it("is refused where parting would change its meaning, or if it is cut short", () => {
    const leads = ["a || ", "a | ", "a & ", "mkdir x; cd x; ", "X=1\n", "a || exit\n", "cd $X && "];
    for (const command of [...leads.map((lead) => lead + alone), alone.slice(0, -12)])
      expect(() => textsOf(command), command).to.throw("Nothing ran");
  });
});
