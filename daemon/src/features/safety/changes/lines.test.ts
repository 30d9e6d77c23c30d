import { expect } from "chai";
import { diffArrays } from "diff";
import fc from "fast-check";
import { applyRegions, bytesOf, linesOf, merge, regionsOf } from "./lines.ts";

const merged = (...texts) => {
  const result = merge(...texts.map((text) => Buffer.from(text, "latin1")));
  return "bytes" in result ? result.bytes.toString("latin1") : result;
};

describe("merging by line", () => {
  it("keeps a change to the very next line", () => {
    expect(merged("a\nB\nc\n", "a\nB\nMINE\n", "a\nb\nc\n")).to.equal("a\nb\nMINE\n");
  });

  it("names the line of the present file where both sides changed", () => {
    expect(merged("a\nB\n", "x\ny\na\nMINE\n", "a\nb\n")).to.deep.equal({ conflictLine: 4 });
  });

  it("accepts a change that the user has already made", () => {
    expect(merged("A\nb\nC\n", "a\nb\nC\n", "a\nb\nc\n")).to.equal("a\nb\nc\n");
  });

  it("leaves mixed line ends and bytes that are not UTF-8 as they are", () => {
    expect(merged("A\r\n\xff\nz", "A\r\n\xff\n\xe9", "a\r\n\xff\nz")).to.equal("a\r\n\xff\n\xe9");
  });

  it("never joins the user's line to one that lacks its end", () => {
    expect(merged("a\nB\n", "a\nB\nmine\n", "a\nb")).to.have.property("conflictLine");
  });

  it("merges UTF-16, though a character holds the byte of a line end", () => {
    const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le").toString("latin1");
    expect(merged(utf16("x\n上A\nb\n"), utf16("x\n上A\n我\n"), utf16("x\n上\nb\n"))).to.equal(
      utf16("x\n上\n我\n"),
    );
  });

  it("refuses binary files", () => {
    expect(merged("\0\nA\nb\n", "\0\nA\nc\n", "\0\na\nb\n")).to.have.property("conflictLine");
  });

  it("finds regions that turn any bytes into any others", () => {
    const bytes = fc.array(fc.constantFrom(0, 10, 10, 13, 97, 98, 0xfe, 0xff), { maxLength: 40 });
    const property = fc.property(bytes, bytes, (from, to) => {
      const [old, now] = [from, to].map((each) => linesOf(Buffer.from(each)));
      expect([...bytesOf(applyRegions(old, regionsOf(old, now)))]).to.deep.equal(to);
    });
    fc.assert(property, { seed: 9, numRuns: 1000 });
  });
});

describe("comparing by line", () => {
  const lines = (count, lineAt) => Array.from({ length: count }, (_, n) => `${lineAt(n)}\n`);

  /** How many lines the regions remove and add, having checked that they are right. */
  function editCount(old, now) {
    const regions = regionsOf(old, now);
    expect(applyRegions(old, regions).join("") === now.join("")).to.equal(true);
    return regions.reduce(
      (sum, { start, end, lines: added }) => sum + end - start + added.length,
      0,
    );
  }

  it("finds the fewest edits where there are few", () => {
    const text = fc.array(fc.constantFrom("a", "b", "c", "d", "e"), { maxLength: 40, size: "max" });
    const property = fc.property(text, text, (old, now) => {
      const changed = diffArrays(old, now).filter(({ added, removed }) => added || removed);
      expect(editCount(old, now)).to.equal(changed.flatMap(({ value }) => value).length);
    });
    fc.assert(property, { seed: 9, numRuns: 500 });
  });

  it("finds many scattered edits, among unique lines or repeated ones", () => {
    const numbered = lines(100_000, (n) => (n % 5 ? n : "}"));
    expect(
      editCount(
        numbered,
        numbered.map((line, n) => (n % 10 ? line : "1\n")),
      ),
    ).to.equal(20_000);
    const digits = fc.sample(fc.noBias(fc.nat(9)), { seed: 9, numRuns: 100_000 }).map(String);
    const changed = digits.map((digit, n) => (n % 20 ? digit : "0"));
    expect(editCount(digits, changed)).to.be.at.most(10_000);
  });

  it("is not misled by one unique line that moved", () => {
    const body = lines(20_000, (n) => n % 7);
    expect(editCount(["title\n", ...body], [...body, "title\n"])).to.equal(2);
  });

  it("keeps the larger part when blocks trade places, and copes with a reversal", () => {
    const old = lines(20_000, String);
    expect(editCount(old, [...old.slice(5000), ...old.slice(0, 5000)])).to.equal(10_000);
    expect(editCount(old, old.toReversed())).to.equal(39_998);
  });

  it("merges thousands of edits with the user's between them", () => {
    const text = (agent, user) =>
      lines(40_000, (n) => `${n}${n % 4 === 0 ? agent : n % 4 === 2 ? user : ""}`).join("");
    expect(merged(text("A", ""), text("A", "U"), text("", "")) === text("", "U")).to.equal(true);
  });
});
