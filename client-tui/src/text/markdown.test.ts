import { expect } from "chai";
import fc from "fast-check";
import { codeBlocks } from "#protocol/actions/copy";
import { MarkdownStream, markdown } from "./markdown.ts";
import { textOf, widthOf } from "./styled.ts";
import { runsOf } from "../../../tests/support/property-runs.ts";

const plain = (source, width = 40) => markdown(source, width).map(textOf);

const documents = fc.string({
  size: "medium",
  unit: fc.constantFrom(
    ..."word |你好|🚀 |\n|\n\n|\n# |\n- |\n1. |\n> |\n```\n|**|`|\t|\r\n|\n---\n".split("|"),
    "\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    "\u001b[2J",
    "\u001b]0;x\u0007",
    "\u009b",
    "&#27;",
  ),
});

describe("Markdown", () => {
  it("styles text, and drops its marks", () => {
    expect(markdown("**a** *b* `c`", 40)[0].filter(({ text }) => text !== " ")).to.deep.equal([
      { text: "a", bold: true },
      { text: "b", italic: true },
      { text: "c", color: "accent" },
    ]);
  });

  it("keeps what only looks like markup in code talk", () => {
    const source = "__init__.py, Array<string>, ~5 or ~6, {bold}x{/bold}, a_b_c";
    expect(plain(source, 80)).to.deep.equal([source]);
  });

  it("shows where a link leads", () => {
    expect(plain("[docs](https://example.com/a)")).to.deep.equal(["docs (https://example.com/a)"]);
  });

  it("hangs the wrapped rows of a list under their text", () => {
    expect(plain("9. one two three\n10. four\n    - five", 12)).to.deep.equal([
      " 9. one two",
      "    three",
      "10. four",
      "    • five",
    ]);
  });

  it("keeps a list's numbers, unless they are all the same", () => {
    expect(plain("3. a\n7. b\n10. c")).to.deep.equal([" 3. a", " 7. b", "10. c"]);
    expect(plain("10. a\n2. b")).to.deep.equal(["10. a", " 2. b"]);
    expect(plain("1. a\n1. b")).to.deep.equal(["1. a", "2. b"]);
  });

  it("lines a table up by cells, and makes records of it where it cannot fit", () => {
    const source = "| 城市 | n |\n|---|--:|\n| 🚀 | 10 |\n| e\u0301 | 2 |";
    expect(new Set(markdown(source, 40).map(widthOf))).to.deep.equal(new Set([13]));
    expect(plain(source, 11).slice(0, 2)).to.deep.equal(["城市: 🚀", "n: 10"]);
  });

  it("gives the source of code blocks, without the indent of their list", () => {
    expect(codeBlocks("- step\n\n  ```sh\n  if a; then\n  \tb\n  fi\n  ```")[0].code).to.match(
      /^if a; then\n\s+b\nfi$/,
    );
    expect(codeBlocks("```make\nall:\n\tcc\n```")).to.deep.equal([
      { language: "make", code: "all:\n\tcc" },
    ]);
  });

  it("shows text that is nested beyond reason as it was written", () => {
    const source = `${">".repeat(20_000)}end`;
    expect(plain(source).join("")).to.equal(source);
    expect(new MarkdownStream().render(source, 40).map(textOf).join("")).to.equal(source);
  });

  it("fits any document in its width, with no control character left", () => {
    fc.assert(
      fc.property(documents, fc.integer({ min: 20, max: 60 }), (source, width) => {
        for (const row of markdown(source, width)) {
          expect(widthOf(row)).to.be.at.most(width);
          expect(textOf(row)).not.to.match(/\p{Cc}/u);
        }
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it("ends the same whether a document is streamed or given whole", () => {
    fc.assert(
      fc.property(documents, fc.integer({ min: 1, max: 9 }), (source, step) => {
        const stream = new MarkdownStream();
        for (let end = 0; end < source.length; end += step) stream.render(source.slice(0, end), 30);
        expect(stream.render(source, 30).map(textOf)).to.deep.equal(plain(source, 30));
      }),
      { seed: 5, numRuns: runsOf(60) },
    );
  });
});
