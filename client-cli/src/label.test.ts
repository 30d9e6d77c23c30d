import { expect } from "chai";
import { labelOf } from "./label.ts";

describe("a value's label", () => {
  it("is the value itself when only a newer daemon knows it", () => {
    const labels: Record<string, () => string> = { idle: () => "boşta" };
    expect(["idle", "dozing"].map((value) => labelOf(labels, value))).to.eql(["boşta", "dozing"]);
  });
});
