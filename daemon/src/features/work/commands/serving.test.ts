import { expect } from "chai";
import { quietTimeFor } from "./serving.ts";

describe("the quiet time of a script", () => {
  const extra = (script) => quietTimeFor(script) - quietTimeFor("npm start");

  it("covers the pauses that more work follows", () => {
    expect(extra("npm start & sleep 10; curl a && sleep 0.5\ncurl b")).to.equal(10_500);
  });

  it("leaves out those that only keep the shell alive", () => {
    for (const script of ["npm start & sleep 600", "a & while true; do sleep 60; done"])
      expect(extra(script), script).to.equal(0);
  });
});
