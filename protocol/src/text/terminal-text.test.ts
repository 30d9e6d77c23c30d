import { expect } from "chai";
import fc from "fast-check";
import { inert } from "./terminal-text.ts";

describe("inert text", () => {
  it("loses whole escape sequences, and keeps the words between them", () => {
    const sequences = ["[1;31m", "[?25l", "[2 q", "]0;a title\u0007", "]8;;x\u001b\\", "(B", "7"];
    for (const sequence of sequences) expect(inert(`a\u001b${sequence}b`)).to.equal("ab");
    expect(inert("a\u009b31mb\u001b]0;open\n\tc")).to.equal("ab0;open\n\tc");
  });

  it("holds no control, however the pieces fall", () => {
    const piece = fc.constantFrom(..."\u001b\u009b\u009d\u009c\u0007[]\\;1m \n".split(""));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => !/[^\P{Cc}\n]/u.test(inert(pieces.join("")))),
      { seed: 1 },
    );
  });
});
