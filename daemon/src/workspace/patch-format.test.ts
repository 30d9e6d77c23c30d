import { expect } from "chai";
import fc from "fast-check";
import { OrcaError } from "#protocol";
import { applyHunks } from "./hunks.ts";
import { parsePatch } from "./patch-format.ts";

const seeded = { seed: 20_260_102, numRuns: 300 };

const markers = ["*** End Patch", "*** Add File: x", "*** End of File", "@@", "+", "-"];
const line = fc.string({ unit: fc.constantFrom("a", " ", "é", "\t", ...markers), maxLength: 3 });
const path = fc.constantFrom("a.txt", "with space/é.ts", "/root/[id].tsx", "../up");
const rows = fc.array(fc.tuple(fc.constantFrom(" ", "+", "-"), line), { minLength: 1 });
const sides = (marked) => ({
  oldLines: marked.filter(([mark]) => mark !== "+").map(([, text]) => text),
  newLines: marked.filter(([mark]) => mark !== "-").map(([, text]) => text),
});

/** Each gives the lines of a part, and what they mean. */
const hunk = fc
  .tuple(fc.array(fc.constantFrom("class A:", "def f():"), { maxLength: 2 }), rows, fc.boolean())
  .map(([headers, marked, isAtEnd]) => ({
    text: [
      ...(headers.length > 0 ? headers.map((header) => `@@ ${header}`) : ["@@"]),
      ...marked.map((row) => row.join("")),
      ...(isAtEnd ? ["*** End of File"] : []),
    ],
    meaning: { headers, ...sides(marked), isAtEnd },
  }));
const file = fc.oneof(
  path.map((name) => ({
    text: [`*** Delete File: ${name}`],
    meaning: { kind: "delete", path: name },
  })),
  fc.tuple(path, fc.array(line)).map(([name, lines]) => ({
    text: [`*** Add File: ${name}`, ...lines.map((each) => `+${each}`)],
    meaning: { kind: "add", path: name, lines },
  })),
  fc
    .tuple(path, fc.option(path), fc.array(hunk, { minLength: 1, maxLength: 3 }))
    .map(([name, moveTo, hunks]) => ({
      text: [
        `*** Update File: ${name}`,
        ...(moveTo ? [`*** Move to: ${moveTo}`] : []),
        ...hunks.flatMap(({ text }) => text),
      ],
      meaning: {
        kind: "update",
        path: name,
        ...(moveTo && { moveTo }),
        hunks: hunks.map(({ meaning }) => meaning),
      },
    })),
);

const wrapped = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
const apply = (text, body) =>
  applyHunks(Buffer.from(text), parsePatch(wrapped(`*** Update File: a\n${body}`))[0].hunks);
const patched = async (text, body) => String((await apply(text, body)).bytes);

describe("the patch format", () => {
  it("is read as it was meant, with either line end, with gaps, and inside any wrapper", () => {
    const wrapper = fc.constantFrom(
      ["", ""],
      ["\n ", " \n"],
      ["<<'EOF'\n", "\nEOF\n"],
      ["```diff\n", "\n```"],
    );
    const property = (files, end, gap, [before, after]) => {
      const body = files.map(({ text }) => text.join("\n") + gap).join("\n");
      const input = (before + wrapped(body) + after).replaceAll("\n", end);
      expect(parsePatch(input)).to.deep.equal(files.map(({ meaning }) => meaning));
    };
    const files = fc.array(file, { minLength: 1, maxLength: 4 });
    const [end, gap] = [fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\n")];
    fc.assert(fc.property(files, end, gap, wrapper, property), seeded);
  });

  it("is either read or refused with an example, whatever the lines", () => {
    const heads = fc.constantFrom("*** Update File: a", "*** Delete File: a", "*** Move to: b", "");
    const property = (lines) => {
      try {
        expect(parsePatch(wrapped(lines.join("\n")))).not.to.be.empty;
      } catch (error) {
        expect(error).to.be.instanceOf(OrcaError);
        expect(error.message).to.include("A patch looks like this");
      }
    };
    fc.assert(fc.property(fc.array(fc.oneof(line, heads)), property), seeded);
  });

  it("names the line that is wrong, and takes no patch that was cut off", () => {
    expect(() => parsePatch(wrapped("*** Update File: a\n@@\n-x\ny"))).to.throw(
      'Line 5 of the patch, "y"',
    );
    expect(() => parsePatch("*** Begin Patch\n*** Add File: a\n+x")).to.throw("last line");
  });
});

describe("hunks", () => {
  it("turn any file into any other, with its own line ends and last line", async () => {
    const property = async (marks, end, isOpen) => {
      const marked = [[" ", "first"], ...marks.map((mark, index) => [mark, `line ${index}`])];
      const saved = (lines) => lines.join(end) + (isOpen ? "" : end);
      const { oldLines, newLines } = sides([[" ", "top"], ...marked]);
      const body = marked.map((row) => row.join("")).join("\n");
      expect(await patched(saved(oldLines), body)).to.equal(saved(newLines));
    };
    const marks = fc.array(fc.constantFrom(" ", "+", "-"));
    await fc.assert(
      fc.asyncProperty(marks, fc.constantFrom("\n", "\r\n"), fc.boolean(), property),
      seeded,
    );
  });

  it("are placed by their headers, their order and the file's end", async () => {
    const text = "def run_all():\n  x\ndef run():\n  x\nclass B:\n def run():\n  x\n";
    const changedLines = async (body) =>
      (await patched(text, body))
        .split("\n")
        .flatMap((each, index) => (each === "  y" ? index + 1 : []));
    for (const [body, lines] of [
      ["@@ def run():\n-  x\n+  y", [4]],
      ["@@ def run\n-  x\n+  y", [4]],
      ["@@ class B:\n@@ def run():\n-  x\n+  y", [7]],
      ["@@ -9,1 +9,1 @@ class B:\n-  x\n+  y", [7]],
      ["@@ def run():\n def run():\n-  x\n+  y", [4]],
      ["@@\n-  x\n+  y\n@@\n-  x\n+  y", [2, 4]],
      ["@@ class B:\n-  x\n+  y\n@@\n def run_all():\n-  x\n+  y", [2, 7]],
      ["@@\n-  x\n+  y\n*** End of File", [7]],
      ["@@ def run_all():\n+  y", [2]],
      ["@@\n+  y\n", [8]],
      ["@@ no such line\n class B:\n+  y", [6]],
    ])
      expect(await changedLines(body), body).to.deep.equal(lines);
  });

  it("match whole lines, as forgivingly as an edit, but never guess among inexact places", async () => {
    expect(await patched("ax\nx\n", "-x\n+y")).to.equal("ax\ny\n");
    expect(await patched("\t“a” 1\n\tb \n", '-  "a" 1\n+  "a" 2\n   b\n ')).to.equal(
      "\t“a” 2\n\tb \n",
    );
    expect(await apply("\tx\n\tx\n", "-x\n+y")).to.deep.include({
      kind: "ambiguous",
      lines: [1, 2],
    });
    expect(await apply("x\nx\n", "@@ gone\n-x\n+y")).to.include({ kind: "no header" });
    expect(await apply("x\nf\n", "@@ f\n-x\n+y")).to.include({ kind: "missed" });
    expect((await apply("x\nx\n", "-x\n+y")).guesses).to.deep.equal([{ hunk: 1, line: 1 }]);
  });
});
