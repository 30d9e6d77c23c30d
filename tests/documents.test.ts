import { symlinkSync } from "node:fs";
import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { expect } from "chai";
import { savedForms } from "./support/saved-forms.ts";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const read = (path, more = {}) => call("read_file", { path, ...more });

async function resultsOf(files, ...replies) {
  const w = await createWorld({ files, script: inOrder(...replies) });
  await w.ok(["exec", "go"]);
  return w.results();
}

/** A page is its lines of text, or its compressed content. */
function pdf(pages, trailer = "") {
  const kids = pages.map((_, n) => `${4 + 2 * n} 0 R`).join(" ");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${kids}]/MediaBox[0 0 2000 14000]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ...pages.flatMap((page, n) => {
      const drawn = () =>
        `BT/F 10 Tf 12 TL 9 13900 Td${page.map((line) => `(${line})'`).join("")}ET`;
      const data = (Buffer.isBuffer(page) ? page : deflateSync(drawn())).toString("latin1");
      return [
        `<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * n} 0 R>>`,
        `<</Filter/FlateDecode/Length ${data.length}>>stream\n${data}\nendstream`,
      ];
    }),
  ];
  let text = "%PDF-1.7\n";
  const places = objects.map((object, n) => {
    const place = `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${n + 1} 0 obj\n${object}\nendobj\n`;
    return place;
  });
  const table = `xref\n0 ${places.length + 1}\n0000000000 65535 f \n${places.join("")}`;
  const end = `trailer<</Size ${places.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${text.length}\n%%EOF`;
  return Buffer.from(text + table + end, "latin1");
}

/** Follows each result's own advice on how to go on, and returns them all. */
async function readToEnd(path, content) {
  const script = ({ results }) => {
    const advice = results.length > 0 ? /Go on with (.*)\.\]$/.exec(results.at(-1))?.[1] : "";
    if (advice === undefined) return { text: "done" };
    const [pages, offset] = [/pages="(.*)"/, /offset=(\d+)/].map((each) => each.exec(advice)?.[1]);
    return read(path, { pages, offset: offset && Number(offset) });
  };
  const w = await createWorld({ files: { [path]: content }, script });
  await w.ok(["exec", "go"]);
  return w.results();
}

const rows = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => `row-${from + n} ${"x".repeat(60)}`);
const rowsIn = (results) => results.join("\n").match(/^row-\d+ x+$/gm);

describe("read_file on a PDF", () => {
  const three = pdf([["one", "more"], ["two"], ["three"]]);

  it("gives the text of all pages or the chosen ones, whatever the file's name", async () => {
    const results = await resultsOf(
      { "a.pdf": three, download: three },
      read("a.pdf", { pages: "" }),
      read("download", { pages: "3-9, 1" }),
      read("a.pdf", { limit: 1 }),
      read("a.pdf", { pages: "4" }),
      read("a.pdf", { pages: "2-1" }),
      read("README.md", { pages: "1" }),
    );
    expect(results.slice(0, 3)).to.deep.equal([
      "[Page 1 of 3]\none\nmore\n[Page 2 of 3]\ntwo\n[Page 3 of 3]\nthree",
      "[Page 1 of 3]\none\nmore\n[Page 3 of 3]\nthree",
      '[Page 1 of 3]\none\n[Go on with pages="1-3" and offset=2.]',
    ]);
    expect(results[3]).to.include("ends at page 3");
    expect(results[4]).to.include('"1-3,7"');
    expect(results[5]).to.include("not a PDF").and.include("offset and limit");
  });

  it("loses and repeats no line of a long one, even in a page that is longer than a result", async () => {
    const pages = [rows(300), rows(900, 300), rows(10, 1200)];
    const results = await readToEnd("long.pdf", pdf(pages));
    expect(results[0]).to.match(/\[Go on with pages="2-3"\.\]$/);
    expect(rowsIn(results)).to.deep.equal(pages.flat());
  });

  it("says what a scanned, encrypted, broken or misnamed one is, and what to try", async () => {
    const key = `<${"ab".repeat(32)}>`;
    const files = {
      "scan.pdf": pdf([[]]),
      "locked.pdf": pdf(
        [["x"]],
        `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`,
      ),
      "cut.pdf": three.subarray(0, 40),
      "lfs.pdf": "version https://git-lfs.github.com/spec/v1\n",
    };
    const [scan, locked, cut, lfs] = await resultsOf(
      files,
      ...Object.keys(files).map((name) => read(name)),
    );
    expect(scan).to.match(/scanned image.*OCR/);
    expect(locked).to.match(/encrypted.*Ask the user/);
    expect(cut).to.match(/broken.*another copy/);
    expect(lfs).to.match(/not a PDF.*\n1\tversion/);
  });

  it("gives up on one that inflates to gigabytes, and then reads the next", async () => {
    const block = deflateRawSync(Buffer.alloc(2 ** 24, " "), {
      finishFlush: constants.Z_FULL_FLUSH,
    });
    const stream = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(256).fill(block)]);
    const [bomb, next] = await resultsOf(
      { "bomb.pdf": pdf([stream]), "a.pdf": three },
      read("bomb.pdf"),
      read("a.pdf", { pages: "2" }),
    );
    expect(bomb).to.match(/cannot be read: it (needs|takes) more than/);
    expect(next).to.equal("[Page 2 of 3]\ntwo");
  });
});

const code = (source, ...outputs) => ({ cell_type: "code", source, outputs });
const notebook = (...cells) => JSON.stringify({ cells, nbformat: 4 }, null, 1);
const PLOT = "iVBO".repeat(5000);

describe("read_file on a notebook", () => {
  const sample = notebook(
    { cell_type: "markdown", source: `# Café\n![](data:image/png;base64,${PLOT})` },
    code(
      ['x = d["a"]\n', "x"],
      { output_type: "stream", name: "stderr", text: ["10%\r", "100%\n"] },
      { output_type: "execute_result", data: { "text/plain": ["7"], "text/html": "<b>7</b>" } },
      { output_type: "display_data", data: { "image/png": PLOT } },
      { output_type: "error", ename: "E", evalue: "bad", traceback: ["\u001B[31mE\u001B[0m: bad"] },
    ),
  );

  it("gives each cell's source and outputs, however the file was saved, and counts as a read", async () => {
    const forms = savedForms(sample).map(([name, bytes]) => [`${String(name)}.ipynb`, bytes]);
    const w = await createWorld({
      files: Object.fromEntries(forms),
      script: inOrder(...forms.map(([name]) => read(name))),
    });
    const client = await w.client();
    await client.prompt(await client.open(), "go");
    await client.nth("turn.completed");
    const shown = [
      "[Cell 1: markdown]\n# Café\n![](data:image/png;base64,[base64 left out])",
      '[Cell 2: code]\nx = d["a"]\nx\n[stderr]\n100%\n[result]\n7',
      "[result]\n(image/png, not shown)\n[error]\nE: bad",
    ].join("\n");
    expect(w.results()).to.deep.equal(forms.map(() => shown));
    expect(client.of("file.seen")).to.have.length(forms.length);
  });

  it("cuts long outputs, and pages through all of the source", async () => {
    const flood = { output_type: "stream", text: `first\n${"noise\n".repeat(9000)}last` };
    const sources = [rows(300), rows(900, 300), rows(10, 1200)];
    const cells = sources.map((lines) => code(lines.join("\n"), flood));
    const results = await readToEnd("long.ipynb", notebook(...cells));
    expect(results[0]).to.match(/first\n[^]*bytes left out[^]*last\n\[Cell 2 of 3 is next/);
    expect(rowsIn(results)).to.deep.equal(sources.flat());
  });

  it("shows a broken one as text, still without its plots, and copes with odd cells", async () => {
    const [conflict, odd, empty, beyond, end] = await resultsOf(
      {
        "conflict.ipynb": `<<<<<<< HEAD\n${sample}`,
        "odd.ipynb": notebook({ cell_type: "raw", source: 3, outputs: [null, {}] }),
        "empty.ipynb": notebook(),
        "a.ipynb": sample,
      },
      ...["conflict", "odd", "empty"].map((name) => read(`${name}.ipynb`)),
      read("a.ipynb", { offset: 40 }),
      read("a.ipynb", { offset: -1 }),
    );
    expect(conflict).to.match(/not a valid notebook.*\n1\t<<<<<<< HEAD/);
    expect(conflict).to.not.include("iVBO");
    expect(odd).to.include("[Cell 1: raw]");
    expect(empty).to.include("no cells");
    expect(beyond).to.include("ends at line 12");
    expect(end).to.equal("[Cell 2: code, continued]\nE: bad");
  });

  it("goes with a prompt that mentions it, as do a PDF's pages", async () => {
    const w = await createWorld({ files: { "a.ipynb": sample, "a.pdf": pdf([["ONE"], ["TWO"]]) } });
    await w.ok(["exec", "see @a.ipynb and @a.pdf:2"]);
    expect(w.steps()[0].text.match(/Cell \d|iVBO|ONE|TWO/g)).to.eql(["Cell 1", "Cell 2", "TWO"]);
  });
});

describe("read_file on a name with look-alike characters", () => {
  it("reads the one file that it can mean, and gives the real name", async () => {
    const real = "Jo\u2019s cafe\u0301/1\u20132\u202FPM.txt";
    const [found, exact, either, searched] = await resultsOf(
      { [real]: "FOUND", "a b": "EXACT", "a\u00A0b": "", "c\u00A0d": "ONE", "c\u202Fd": "TWO" },
      read("Jo's caf\u00E9/1-2 PM.txt"),
      read("a b"),
      read("c d"),
      call("grep", { pattern: "FOUND", path: "Jo's caf\u00E9" }),
    );
    expect(found).to.include(real).and.include("\\u202fPM").and.include("1\tFOUND");
    expect(exact).to.equal("1\tEXACT");
    expect(either).to.include("c\\u00a0d").and.include("c\\u202fd");
    expect(either).to.not.match(/ONE|TWO/);
    expect(searched).to.equal(`${real}:1:FOUND`);
  });

  it("is judged as the real file, through a link too", async () => {
    const w = await createWorld({
      config:
        '[[permissions.rules]]\ntool = "read_file"\npattern = "pay\u00A0roll"\ndecision = "deny"',
      files: { "pay\u00A0roll": "PRIVATE" },
      script: inOrder(read("pay roll"), read("a-link")),
    });
    symlinkSync("pay\u00A0roll", w.path("a\u2013link"));
    const { of } = await w.exec(["go"]);
    expect(of("tool.call.completed").map(({ status }) => status)).to.eql(["denied", "denied"]);
  });
});

describe("read_file with a negative offset", () => {
  it("counts from the end", async () => {
    const ranges = [{ offset: -2 }, { offset: -9 }];
    const results = await resultsOf({ f: "a\nb\nc\n" }, ...ranges.map((each) => read("f", each)));
    expect(results).to.deep.equal(["2\tb\n3\tc", "1\ta\n2\tb\n3\tc"]);
  });
});
