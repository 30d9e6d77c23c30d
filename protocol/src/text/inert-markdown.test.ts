import { expect } from "chai";
import fc from "fast-check";
import { marked } from "marked";
import { inertMarkdown, literal } from "./inert-markdown.ts";

const LIVE = /<(img|script|iframe|x)\b|href="(javascript|data|file)/i;

describe("Markdown for an export", () => {
  it("keeps ordinary text as it was written", () => {
    const text = [
      "# A `Map<K, V>`",
      "Use **`a[0]`** or _b[1]_ if x < 3, as [the docs](https://example.com/a?b=1&c=2) and [this](src/a.ts) say.",
      "1. Run it:\n\n   ```html\n   <img src=a>\n\n   ![b](c)\n   ```\n\n2. See https://example.com and <https://example.org>",
      "- [x] done\n- [ ] open `<b>`\n  - nested",
      "> `<T>` is ~~old~~\n> and quoted",
      "| a | b |\n| :-- | --- |\n| `x\\|<y>` | 2 |",
      "````md\n```js\n```\n````",
    ].join("\n\n");
    expect(inertMarkdown(text)).to.equal(text);
  });

  const rewrites = {
    "a <img src=x onerror=y> b": "a &lt;img src=x onerror=y> b",
    "<script>\nalert(1)\n</script>\n\nafter":
      "```html\n<script>\nalert(1)\n</script>\n```\n\nafter",
    "![chart](https://a.example/b.png)": "!\\[chart]\\(https://a.example/b.png)",
    "![a][b]\n\n[b]: https://a.example": "!\\[a][b]\n\n[b]\\: https://a.example",
    "[a][b]\n\n[b]: https://a.example": "[a](https://a.example)\n\n[b]\\: https://a.example",
    "[a](JavaScript:b)": "[a]\\(JavaScript:b)",
    "[a](javascript&colon;b)": "[a]\\(javascript&colon;b)",
    "<javascript:a>": "&lt;javascript:a>",
    "~~~js\nopen": "```js\nopen\n```",
    "```mermaid\ngraph\n```": "```\ngraph\n```",
    "<\u001b[0mimg src=x>\r\nb": "```html\n<img src=x>\nb\n```",
  };
  for (const [text, expected] of Object.entries(rewrites))
    it(`rewrites ${JSON.stringify(text)}`, () => expect(inertMarkdown(text)).to.equal(expected));

  it("shows as code what nests too deep to parse", () => {
    expect(inertMarkdown(`${">".repeat(20_000)} <img src=x>`)).to.match(
      /^```\n>+ <img src=x>\n```$/,
    );
  });

  it("leaves nothing live in any mix, nor lets it spill into the next block", () => {
    const pieces = [
      ..."\n,\n\n, ,    ,\t,- ,1. ,> ,# ,|,|-|\n,`,``,```,~~~,\\,*,_,!,[,],(,),<,>,a,===".split(
        ",",
      ),
      ..."<img src=x>,<x ,<!--,![a](b),[a],[a]: b,[a](javascript:b),http://a.example/".split(","),
    ];
    const mixes = fc.array(fc.constantFrom(...pieces), { maxLength: 16, size: "max" });
    fc.assert(
      fc.property(mixes, (mix) => {
        const text = mix.join("");
        const line = literal(text.replaceAll(/\s/g, " "));
        const page = `# ${line}\n\n${inertMarkdown(text)}\n\n## Next\n\n\`\`\`\n<img src=x>\n\`\`\``;
        expect(marked.parse(page)).to.include("<h2>Next</h2>").and.not.match(LIVE);
      }),
      { seed: 17, numRuns: 500 },
    );
  });

  it("shows a path as it is", () => {
    expect(literal("/my_app/__init__/[id]")).to.equal("/my_app/\\_\\_init\\_\\_/\\[id\\]");
  });
});
