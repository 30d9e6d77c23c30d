import assert from "node:assert/strict";
import type { Task } from "../task.ts";

const csvQuotes: Task = {
  name: "csv-quotes",
  prompt:
    "Make parse() in src/csv.js read quoted fields, which may hold commas, line breaks and doubled quotes. Lines may also end in CRLF.",
  files: {
    "src/csv.js": `export const parse = (text) =>
  text.replace(/\\n$/, "").split("\\n").map((line) => line.split(","));
`,
  },
  verify(repo) {
    const texts = ['a,"b,c"\r\n"say ""hi""",\r\n', '"two\nlines",""\nx,y', "p,,q\n"];
    assert.deepEqual(repo.value("src/csv.js", `${JSON.stringify(texts)}.map((t) => m.parse(t))`), [
      [
        ["a", "b,c"],
        ['say "hi"', ""],
      ],
      [
        ["two\nlines", ""],
        ["x", "y"],
      ],
      [["p", "", "q"]],
    ]);
  },
  solve: (repo) =>
    repo.write({
      "src/csv.js": String.raw`export function parse(text) {
  const rows = [[]];
  const fields = /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/gy;
  for (const [, quoted, bare, end] of text.replace(/(\r?\n)?$/, "\n").matchAll(fields)) {
    rows.at(-1).push(bare ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}
`,
    }),
};

const cliFlag: Task = {
  name: "cli-flag",
  prompt:
    "Add `--top N` to words.js: it prints only the first N lines. If N is not a positive whole number, say so on stderr and exit with 2. Add the flag to the README.",
  files: {
    "README.md": "# words\n\n`node words.js < text` counts words, the most frequent first.\n",
    "words.js": `import { text } from "node:stream/consumers";

const counts = new Map();
for (const word of (await text(process.stdin)).match(/\\w+/g) ?? [])
  counts.set(word, (counts.get(word) ?? 0) + 1);
const rows = [...counts].sort((a, b) => b[1] - a[1]);
for (const [word, count] of rows) console.log(count, word);
`,
  },
  verify(repo) {
    const run = (...args: string[]) => {
      const { status, stdout, stderr } = repo.node(["words.js", ...args], "c b a b a a");
      return [status, stdout, stderr !== ""];
    };
    assert.deepEqual(run(), [0, "3 a\n2 b\n1 c\n", false]);
    assert.deepEqual(run("--top", "2"), [0, "3 a\n2 b\n", false]);
    for (const bad of [["0"], ["1.5"], ["2x"], []])
      assert.deepEqual(run("--top", ...bad), [2, "", true]);
    assert.ok(repo.read("README.md").includes("--top"), "the README does not name the flag");
  },
  solve(repo) {
    repo.edit("README.md", "first.", "first. `--top N` keeps N of them.");
    repo.edit("words.js", "of rows)", "of rows.slice(0, top))");
    repo.edit(
      "words.js",
      "const counts",
      `const top = process.argv[2] === "--top" ? Number(process.argv[3]) : undefined;
if (top !== undefined && !(Number.isInteger(top) && top > 0)) {
  console.error("--top needs a positive whole number");
  process.exit(2);
}
const counts`,
    );
  },
};

const fromSpec: Task = {
  name: "from-spec",
  prompt: "Implement what docs/duration.md describes.",
  files: {
    "docs/duration.md": `# Durations

\`parseDuration(text)\`, a named export of \`src/duration.js\`, gives milliseconds.

A duration is one or more parts, such as \`1h30m\`, which may have spaces between them. A part is a
number, which may have a fraction, and then a unit: \`d\`, \`h\`, \`m\`, \`s\` or \`ms\`. Units go from the
largest to the smallest, each at most once. Any other text throws a \`SyntaxError\`.
`,
  },
  verify(repo) {
    const good = `["1d", "1.5h 2m", "1m5ms", "2s"].map((text) => m.parseDuration(text))`;
    assert.deepEqual(repo.value("src/duration.js", good), [86_400_000, 5_520_000, 60_005, 2000]);
    const bad = `await Promise.all(["", "5", "1s1m", "1m1m", "1w", "1h!"].map((text) => fails(() => m.parseDuration(text))))`;
    assert.deepEqual(repo.value("src/duration.js", bad), Array(6).fill("SyntaxError"));
  },
  solve: (repo) =>
    repo.write({
      "src/duration.js": String.raw`const units = { d: 864e5, h: 36e5, m: 6e4, s: 1e3, ms: 1 };
const parts = Object.keys(units).map((unit) => "(?:(\\d+(?:\\.\\d+)?)" + unit + " *)?");
export function parseDuration(text) {
  const match = text && new RegExp("^" + parts.join("") + "$").exec(text);
  if (!match) throw new SyntaxError("Not a duration: " + text);
  return Object.values(units).reduce((sum, ms, i) => sum + ms * (match[i + 1] ?? 0), 0);
}
`,
    }),
};

export const features = [csvQuotes, cliFlag, fromSpec];
