import { expect } from "chai";
import fc from "fast-check";
import { occurrences } from "./occurrences.ts";

describe("occurrences", () => {
  it("finds every start, in a text and in a list", () => {
    const text = (minLength, maxLength) =>
      fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength });
    const property = fc.property(text(0, 30), text(1, 5), (whole, part) => {
      const starts = [...Array(whole.length).keys()].filter((at) => whole.startsWith(part, at));
      expect(occurrences(whole, part)).to.eql(starts);
      expect(occurrences(whole.split(""), part.split(""))).to.eql(starts);
    });
    fc.assert(property, { seed: 15, numRuns: 1000 });
  });

  it("looks at each line once, however the lines repeat", () => {
    let reads = 0;
    const lines = new Proxy(Array(20_000).fill(""), {
      get: (list, key) => (key !== "length" && reads++, list[key]),
    });
    expect(occurrences(lines, [...Array(3000).fill(""), "x"])).to.eql([]);
    expect(reads).to.equal(20_000);
  });
});
