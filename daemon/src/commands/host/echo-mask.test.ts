import { expect } from "chai";
import { EchoMask } from "./echo-mask.ts";

/** What comes out when these keys have been typed, and the terminal then gives these chunks. */
function shown(keys, ...chunks) {
  const mask = new EchoMask();
  mask.expect(Buffer.from(keys));
  const buffers = chunks.map((chunk) => Buffer.from(chunk));
  for (const buffer of buffers) mask.apply(buffer);
  return buffers.join("");
}

describe("the echo of a person's keys", () => {
  it("is hidden across chunks, and after other output", () => {
    expect(shown("secret\r", "sec", "ret\r\nsecond")).to.equal("******\r\nsecond");
    expect(shown("secret\r", "tick\r\nsecret\r\n")).to.equal("tick\r\n******\r\n");
  });

  it("is hidden on both sides of a correction", () => {
    expect(shown("abx\u007fcd", "abx", "\b \bcd")).to.equal("***\b \b**");
  });

  it("leaves alone the output of a program that does not echo", () => {
    expect(shown("secret\r", "\r\n", "success")).to.equal("\r\nsuccess");
  });
});
