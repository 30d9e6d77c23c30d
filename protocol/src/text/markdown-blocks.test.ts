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
