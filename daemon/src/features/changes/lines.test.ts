import { expect } from "chai";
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
