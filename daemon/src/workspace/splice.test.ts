import { expect } from "chai";
import fc from "fast-check";
import { splice } from "./splice.ts";

const seeded = { seed: 20_260_101, numRuns: 400 };

const encoders = {
  plain: (text) => Buffer.from(text),
  bom: (text) => Buffer.from(`\uFEFF${text}`),
  utf16le: (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  utf16be: (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
};
const encoder = fc.constantFrom(...Object.keys(encoders)).map((name) => encoders[name]);
const words = fc.string({
  unit: fc.constantFrom("a", " ", "\t", "é", "à", "漢", "😀", "$&", "\\", "$1"),
  maxLength: 6,
});
const linesEndingIn = (...ends) =>
  fc
    .array(fc.tuple(words, fc.constantFrom(...ends)), { maxLength: 5 })
    .map((lines) => lines.flat().join(""));
const mixedLines = linesEndingIn("\n", "\r\n");

function edited(bytes, oldText, newText, replaceAll?) {
  const result = splice(Buffer.from(bytes), { oldText, newText, replaceAll });
  expect(result.kind).to.equal("edited");
  return result.bytes;
}

describe("an edit", () => {
  it("changes no byte outside the match, in any encoding and with mixed line ends", () => {
    const property = (encode, head, tail, last, inner, newText) => {
      const result = edited(encode(`${head}<${inner}>${tail}${last}`), `<${inner}>`, newText);
      expect(result).to.deep.equal(encode(head + newText + tail + last));
    };
    fc.assert(fc.property(encoder, mixedLines, mixedLines, words, words, words, property), seeded);
  });

  it("matches across either line end, and gives new lines the file's", () => {
    const lines = linesEndingIn("\n");
    const end = fc.constantFrom("\n", "\r\n");
    const property = (encode, fileEnd, modelEnd, head, old, added) => {
      const inFile = (text) => encode(text.replaceAll("\n", fileEnd));
      const quoted = (text) => text.replaceAll("\n", modelEnd);
      const result = edited(inFile(`${head}<${old}>\n`), quoted(`<${old}>`), quoted(`[${added}]`));
      expect(result).to.deep.equal(inFile(`${head}[${added}]\n`));
    };
    fc.assert(fc.property(encoder, end, end, lines, lines, lines, property), seeded);
  });

  it("leaves the line ends of the lines that it only quotes", () => {
    const property = (encode, before, between, after) => {
      const text = (word) => `<${before}${word}\n${between}${word}\n${after}>`;
      const quoted = (word) => text(word).replaceAll("\r\n", "\n");
      expect(edited(encode(text("X")), quoted("X"), quoted("Y"))).to.deep.equal(encode(text("Y")));
    };
    fc.assert(fc.property(encoder, mixedLines, mixedLines, mixedLines, property), seeded);
  });

  it("keeps bytes that are not UTF-8", () => {
    const junk = fc.array(fc.integer({ min: 0x80, max: 0xfd })).map((bytes) => Buffer.from(bytes));
    const property = (head, tail, newText) => {
      const around = (text) => Buffer.concat([head, Buffer.from(text), tail]);
      expect(edited(around("<old>"), "<old>", newText)).to.deep.equal(around(newText));
    };
    fc.assert(fc.property(junk, junk, words, property), seeded);
  });

  it("replaces every match as a plain split and join would", () => {
    const parts = fc.array(mixedLines, { minLength: 2, maxLength: 5 });
    const property = (encode, between, newText) =>
      void expect(edited(encode(between.join("<>")), "<>", newText, true)).to.deep.equal(
        encode(between.join(newText)),
      );
    fc.assert(fc.property(encoder, parts, words, property), seeded);
  });

  it("finds text that is quoted with other indentation, and keeps the file's", () => {
    const file = "if (a) {\r\n\tone();  \r\n\t\ttwo();\r\n}";
    const result = edited(file, "    one();\n        two();", "    one();\n        3;\n    4;");
    expect(result.toString()).to.equal("if (a) {\r\n\tone();  \r\n\t\t3;\r\n\t4;\r\n}");
  });

  it("gives the lines of several matches, and the nearest line of none", () => {
    const file = Buffer.from("x = 1\nconst total = sum(a)\nx = 1\n");
    const outcome = (oldText) => splice(file, { oldText, newText: "" });
    expect(outcome("x = 1")).to.deep.include({ kind: "ambiguous", count: 2, lines: [1, 3] });
    expect(outcome("let total = sum(b)")).to.include({ kind: "missed", nearestLine: 2 });
  });

  it("matches look-alikes either way round, and keeps the file's own in all that it quotes", () => {
    const kinds = [
      [" ", "\u00A0", "\u202F"],
      ['"', "\u201C", "\u201D"],
      ["'", "\u2019"],
      ["-", "\u2013", "\u2212"],
      ["é", "e\u0301"],
      ["한", "한".normalize("NFD")],
      ["word"],
      ["\n"],
    ];
    const twoSpellings = fc
      .array(
        fc.oneof(...kinds.map((kind) => fc.tuple(...[0, 1].map(() => fc.constantFrom(...kind))))),
      )
      .map((pairs) => [0, 1].map((side) => pairs.map((pair) => pair[side]).join("")));
    const property = (encode, [outside], [head, typedHead], [tail, typedTail]) => {
      const file = (word) => encode(`${outside}<${head}=${word}=${tail}>${outside}`);
      const typed = (word) => `<${typedHead}=${word}=${typedTail}>`;
      expect(edited(file("X"), typed("X"), typed("Y"))).to.deep.equal(file("Y"));
    };
    fc.assert(fc.property(encoder, twoSpellings, twoSpellings, twoSpellings, property), seeded);
  });

  it("takes look-alikes and other indentation at once, and only where one place fits", () => {
    const result = edited(
      "\tsay(“it’s 1”)\r\n\tend\r\n",
      '  say("it\'s 1")\n  end',
      '  say("it\'s 2")\n  end',
    );
    expect(result.toString()).to.equal("\tsay(“it’s 2”)\r\n\tend\r\n");
    const twice = splice(Buffer.from("a–b\na—b\n"), {
      oldText: "a-b",
      newText: "",
      replaceAll: true,
    });
    expect(twice).to.deep.include({ kind: "ambiguous", lines: [1, 2] });
    expect(edited("a–b a-b", "a-b", "c").toString()).to.equal("a–b c");
  });

  it("drops the line numbers that were copied with a quotation, but no column of the file's", () => {
    const file = "x\nsame\ny\nsame\n";
    expect(edited(file, "2\tsame\n3\ty", "2\tsame\nnew\n3\tz").toString()).to.equal(
      "x\nsame\nnew\nz\nsame\n",
    );
    expect(edited(file, "     3→y", "z").toString()).to.equal("x\nsame\nz\nsame\n");
    expect(edited(file, "ame\n3\ty", "ome\n3\ty").toString()).to.equal("x\nsome\ny\nsame\n");
    const table = splice(Buffer.from("4\tpear\n"), { oldText: "5\tpear", newText: "5\tplum" });
    expect(table.kind).to.equal("missed");
  });
});
