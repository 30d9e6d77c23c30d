import { expect } from "chai";
import { lruCache, memoize } from "./maps.ts";

describe("caches", () => {
  it("drops the value that was used least recently, not the oldest", () => {
    const cached = lruCache(2);
    const created: string[] = [];
    for (const key of "abacab") cached(key, () => created.push(key));
    expect(created.join("")).to.equal("abcb");
  });

  it("computes once for each object, and again after a failure", () => {
    let calls = 0;
    const numbered = memoize(() => {
      if (++calls === 1) throw new Error("not yet");
      return calls;
    });
    const [one, other] = [{}, {}];
    expect(() => numbered(one)).to.throw("not yet");
    expect([one, other, one].map(numbered)).to.deep.equal([2, 3, 2]);
  });
});
