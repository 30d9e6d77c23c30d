import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import fc from "fast-check";
import { MASK, Secrets } from "../policy/secrets.ts";
import { asSeen } from "./as-seen.ts";
import { OutputText } from "./output-text.ts";
import { Spool, SpoolWriter } from "./spool.ts";

const KEY = "sk-QWZX0918273645QWZXJKV";
const RED = "\u001b[31m";
const pieces = fc.array(fc.constantFrom(KEY, "é", "😀", "word ", "\n", RED), { size: "medium" });
const runs = { seed: 7, numRuns: 150 };

describe("a command's output as text", () => {
  let folder;
  before(() => (folder = mkdtempSync(join(tmpdir(), "orca-spool"))));
  after(() => rmSync(folder, { recursive: true }));

  /** Returns a function that reads the output as it stood when `size` bytes had been written. */
  function spooled(text) {
    const writer = new SpoolWriter(join(folder, "job"));
    writer.write(Buffer.from(text));
    writer.close();
    return (size = writer.bytes) =>
      new OutputText(new Spool(join(folder, "job"), size), new Secrets([KEY]), {
        isComplete: size === writer.bytes,
      });
  }

  it("adds up to the whole, masked, at any page size", () => {
    const property = fc.property(pieces, fc.integer({ min: 70, max: 300 }), (parts, size) => {
      const output = spooled(parts.join(""))();
      let text = "";
      for (let cursor = 0; cursor < output.end;) {
        const page = output.page(cursor, size);
        [text, cursor] = [text + page.text, page.cursor];
      }
      expect(text).to.equal(parts.join("").replaceAll(KEY, MASK).replaceAll(RED, ""));
    });
    fc.assert(property, runs);
  });

  it("shows no part of a secret or of a character, from any cursor and at any moment", () => {
    const property = fc.property(pieces, fc.nat(), fc.nat(), (parts, cursor, moment) => {
      const whole = parts.join("");
      const size = moment % (Buffer.byteLength(whole) + 1);
      const output = spooled(whole)(size);
      const { text } = output.excerpt(cursor % (size + 1), 200);
      expect(text).to.not.match(/[QWZXJKV\uFFFD]/);
    });
    fc.assert(property, runs);
  });

  it("masks a secret that colours break up or a carriage return writes over", () => {
    const output = spooled(`${KEY.slice(0, 8)}${RED}${KEY.slice(8)}\n${KEY}\rab`)();
    expect(output.page(0, 1000).text).to.equal(`${MASK}\nab${MASK.slice(2)}`);
  });

  it("keeps only what a person would have seen", () => {
    expect(asSeen("10%\r50%\r100%\r\ndone\r\n")).to.equal("100%\ndone\n");
    expect(asSeen("a long line\r\u001b[Kshort")).to.equal("short");
    expect(asSeen("\u001b]0;a title\u0007ab\bc\u0000")).to.equal("ac");
  });
});
