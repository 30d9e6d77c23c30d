import { expect } from "chai";
import fc from "fast-check";
import { KeyParser } from "./keys.ts";

const ESC = "\u001b";

function parse(...chunks) {
  const keys = [];
  const parser = new KeyParser((key) => keys.push(key));
  for (const chunk of chunks) parser.feed(chunk);
  return keys;
}
const namesOf = (...chunks) => parse(...chunks).map(({ name }) => name);

const spellings = {
  enter: ["\r", `${ESC}[13u`, `${ESC}OM`],
  "ctrl+enter": [`${ESC}[13;5u`, `${ESC}[27;5;13~`],
  "shift+enter": [`${ESC}[13;2u`, `${ESC}[27;2;13~`],
  "alt+enter": [`${ESC}\r`],
  "ctrl+c": ["\u0003", `${ESC}[99;5u`, `${ESC}[99;133u`, `${ESC}[27;5;99~`],
  "ctrl+shift+o": [`${ESC}[111;6u`, `${ESC}[27;6;79~`],
  "shift+tab": [`${ESC}[Z`, `${ESC}[9;2u`],
  "alt+up": [`${ESC}[1;3A`, `${ESC}${ESC}[A`],
  up: [`${ESC}[A`, `${ESC}OA`],
  home: [`${ESC}[H`, `${ESC}[1~`],
  escape: [`${ESC}[27u`],
  backspace: ["\u007f"],
  wheelup: [`${ESC}[<64;10;5M`, `${ESC}[M\u0060!!`],
  focus: [`${ESC}[I`],
  "background:light": [`${ESC}]11;rgb:ffff/ffff/ffff\u0007`],
  "background:dark": [`${ESC}]11;rgb:1e1e/1e1e/1e1e${ESC}\\`],
  "🚀": ["🚀"],
};

describe("the key parser", () => {
  for (const [name, ways] of Object.entries(spellings)) {
    it(`reads ${name} as each terminal spells it`, () => {
      for (const bytes of ways) expect(namesOf(bytes), JSON.stringify(bytes)).to.deep.equal([name]);
    });
  }

  it("takes a lone ESC for the key once nothing has followed it", async () => {
    const key = await new Promise((resolve) => new KeyParser(resolve).feed(ESC));
    expect(key).to.deep.equal({ name: "escape" });
  });

  it("types nothing for clicks and for sequences that it does not know", () => {
    expect(namesOf(`${ESC}[<0;3;4M${ESC}[?62;4c${ESC}[99~a`)).to.deep.equal(["a"]);
  });

  it("takes several lines in one read for a paste, and a typed line for keys", () => {
    expect(parse("one\rtwo\r")).to.deep.equal([{ name: "paste", text: "one\ntwo\n" }]);
    expect(namesOf("ok\r")).to.deep.equal(["o", "k", "enter"]);
  });

  it("gives the same keys wherever the reads are cut", () => {
    const paste = fc
      .string({ unit: fc.constantFrom("a", "é", "🚀", "\r", "\u0003", `${ESC}[A`, `${ESC}[201`) })
      .map((text) => `${ESC}[200~${text}${ESC}[201~`);
    const whole = Object.values(spellings)
      .flat()
      .filter((bytes) => !bytes.includes("\r") && !bytes.startsWith(ESC + ESC));
    const inputs = fc.array(fc.oneof(fc.constantFrom(...whole), paste));
    fc.assert(
      fc.property(inputs, (pieces) => {
        const byPiece = parse(...pieces);
        expect(byPiece).to.have.length(pieces.length);
        expect(parse(...Array.from(pieces.join("")))).to.deep.equal(byPiece);
        expect(parse(pieces.join(""))).to.deep.equal(byPiece);
      }),
      { seed: 5 },
    );
  });
});
