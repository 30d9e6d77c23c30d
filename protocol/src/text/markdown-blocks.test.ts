import { expect } from "chai";
import { BlockStream } from "./markdown-blocks.ts";

const text = [
  "# Title\r\n\r\nOne *two*\nthree",
  "1. a\n\n2. b\n   - c",
  "```js\nlet a;\n\nlet b;\n```",
  "| a | b |\n|---|---|\n| 1 | 2 |",
  "> quoted\n\n    indented\n\nSetext\n---\n\nThe end",
].join("\n\n");
const outline = (blocks) => blocks.map(({ type, raw }) => [type, raw.trim()]);

describe("Markdown that streams", () => {
  it("has at each step the blocks that the same text has at once, and reads finished ones once", () => {
    const stream = new BlockStream();
    const titles = new Set();
    for (let length = 1; length <= text.length; length++) {
      const blocks = stream.read(text.slice(0, length), true);
      expect(outline(blocks)).to.deep.equal(
        outline(new BlockStream().read(text.slice(0, length), false)),
      );
      if (blocks.length > 3) titles.add(blocks[0]);
    }
    expect(titles.size).to.equal(1);
  });

  it("keeps a long list one list, and reads its finished items once", () => {
    const list = Array.from({ length: 90 }, (_, index) => `1. item ${index}\n   - more\n`).join("");
    const long = `Before\n\n${list}\nAfter\n\n- a\n\nThe end`;
    const shape = (blocks) =>
      blocks.map(({ type, items }) => [type, items?.map(({ text }) => text.trim())]);
    const stream = new BlockStream();
    const firstItems = new Set();
    for (let length = 1; length < long.length + 7; length += 7) {
      const blocks = stream.read(long.slice(0, length), true);
      expect(shape(blocks)).to.deep.equal(
        shape(new BlockStream().read(long.slice(0, length), false)),
      );
      if (blocks[1]?.items?.length > 30) firstItems.add(blocks[1].items[0]);
    }
    expect(firstItems.size).to.equal(1);
  });

  it("cuts a huge paragraph into pieces that lose nothing, split no markup and stay as it grows", () => {
    for (const unit of [
      "A **bold. Claim** and `a. b` in [a. link](https://a.b). ",
      "word ",
      "😀",
    ]) {
      const paragraph = unit.repeat(20_000 / unit.length).trim();
      const stream = new BlockStream();
      const early = stream.read(paragraph.slice(0, 9000), true)[0].tokens;
      const pieces = stream.read(paragraph, true)[0].tokens;
      const raws = pieces.map(({ raw }) => raw);
      expect(raws.join("")).to.equal(paragraph);
      expect(raws.filter((raw) => raw.length > 4000 || !raw.isWellFormed())).to.deep.equal([]);
      expect(raws).to.include.members(early.slice(0, -1).map(({ raw }) => raw));
      const plain = pieces.flatMap((piece) => piece.read()).filter(({ type }) => type === "text");
      expect(plain.map(({ raw }) => raw).join("")).to.not.match(/[*`[\]]/);
    }
  });

  it("resolves a link that is defined at the end, and starts over for another text", () => {
    const stream = new BlockStream();
    const linked = "[a][b]\n\none\n\ntwo\n\nthree";
    stream.read(linked, true);
    expect(stream.read(`${linked}\n\n[b]: https://example.com`, false)[0].tokens[0].type).to.equal(
      "link",
    );
    expect(outline(stream.read("other", true))).to.deep.equal([["paragraph", "other"]]);
  });
});
