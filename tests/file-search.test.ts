import { expect } from "chai";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const grep = (pattern, more = {}) => call("grep", { pattern, ...more });
const glob = (pattern, more = {}) => call("glob", { pattern, ...more });
const holding = (text, names) => Object.fromEntries(names.map((name) => [name, text]));

/** Makes each call in one run, and holds its result to a text or a pattern. */
async function expectResults(options, cases) {
  const w = await createWorld({ ...options, script: inOrder(...cases.map(([reply]) => reply)) });
  await w.ok(["exec", "go"]);
  for (const [n, [reply, expected]] of cases.entries()) {
    const result = expect(w.results()[n], JSON.stringify(reply.calls[0].args));
    if (expected instanceof RegExp) result.to.match(expected);
    else result.to.equal(expected);
  }
}

describe("a glob", () => {
  it("reaches names that hold its own signs, and keeps its classes and choices", async () => {
    const routes = [
      "[...slug]",
      "[[...all]]",
      "[id]",
      "[user-id]",
      "(group)",
      "(..)photo",
      "{x}",
      "{{cookiecutter.name}}",
      "@modal",
      "c++",
    ].map((name) => [name, `app/${name}/page.tsx`]);
    const others = ["app/d/page.tsx", "app/x/page.tsx", "v1.md", "v3.md", "p/[id].ts", "p/{x}.ts"];
    const files = holding("hit", [...routes.map(([, path]) => path), ...others]);
    await expectResults({ files }, [
      ...routes.flatMap(([name, path]) => [
        [glob(path), path],
        [glob(`**/${name}/*.{ts,tsx}`), path],
        [grep("hit", { glob: `app/${name}/*.tsx`, output: "files" }), path],
      ]),
      [grep("hit", { path: "app/[...slug]" }), "app/[...slug]/page.tsx:1:hit"],
      [glob("app/\\[id\\]/*"), "app/[id]/page.tsx"],
      [glob("**/[[]id]/*"), "app/[id]/page.tsx"],
      [glob("app/[dx]/*"), "app/d/page.tsx\napp/x/page.tsx"],
      [glob("app/{[id],x}/*"), "app/[id]/page.tsx\napp/x/page.tsx"],
      [glob("[id].[jt]s"), "p/[id].ts"],
      [glob("{x}.ts"), "p/{x}.ts"],
      [glob("v[12].md"), "v1.md"],
      [glob("v[!1].md"), "v3.md"],
      [glob("v{2..4}.md"), "v3.md"],
      [glob("app/d/*", { path: "app" }), "app/d/page.tsx"],
      [grep("hit", { path: "app/*.tsx" }), /A path has no wildcards/],
    ]);
  });
});

describe("a list of globs", () => {
  it("takes in what any of them names, less what one rules out", async () => {
    const files = holding("hit", ["a.js", "a.test.js", "lib/b.py", "lib/c.js", "my notes.txt"]);
    const among = (list) => grep("hit", { glob: list, output: "files" });
    await expectResults({ files }, [
      [among("*.py,*.txt"), "lib/b.py\nmy notes.txt"],
      [among("lib/*.{py,go} *.test.js"), "a.test.js\nlib/b.py"],
      [among("*.js, !*.test.js"), "a.js\nlib/c.js"],
      [glob("my *.txt"), "my notes.txt"],
      [grep("hit\\|miss"), /plain bar.*a\|b/],
    ]);
  });
});

describe("a search of a named folder", () => {
  it("takes in ignored files if they are what the folder is for, and not otherwise", async () => {
    const files = {
      ".gitignore": "exports/*\r\n!exports/schema\r\nnode_modules\r\ndist\r\n*.log\r\n*.gen.js\r\n",
      "cache/.gitignore": "*\n!.gitignore\n",
      "logs/.gitkeep": "",
      "only/.gitignore": "*\n!*/\n!*.go\n",
      ...holding("hit", ["exports/schema", "exports/q1/a.csv", "cache/c", "logs/a.log"]),
      ...holding("hit", ["node_modules/x/dist/i.js", "only/cmd/a.go", "only/cmd/a.out"]),
      ...holding("hit", ["src/a.js", "src/a.gen.js", "src/dist/a.js"]),
    };
    const under = (path) => grep("hit", { path, output: "files" });
    await expectResults({ files }, [
      [under("exports"), "exports/q1/a.csv\nexports/schema"],
      [glob("exports/**/*.csv"), "exports/q1/a.csv"],
      [under("cache"), "cache/c"],
      [under("logs"), "logs/a.log"],
      [under("node_modules/x"), "node_modules/x/dist/i.js"],
      [under("only/cmd"), "only/cmd/a.go"],
      [glob("**/dist/*.js"), /git ignores.*\nsrc\/dist\/a\.js\nglob lists/],
      [grep("hit", { glob: "*/{dist,out}/**" }), /git ignores.*\nsrc\/dist\/a\.js$/],
      [under("src"), "src/a.js"],
      [under("."), "exports/schema\nonly/cmd/a.go\nsrc/a.js"],
      [
        glob("src/*.gen.js"),
        /^No matches, except in these files that git ignores.*\nsrc\/a\.gen\.js/,
      ],
    ]);
  });
});

describe("grep", () => {
  const source = "sum(\n  price,\n);\nsum(a.b)\nend\n";
  const files = { "a.js": source, "b.py": source.replaceAll("\n", "\r\n") };
  const inBoth = (...lines) =>
    Object.keys(files)
      .flatMap((name) => lines.map((line) => name + line))
      .join("\n");

  it("matches across lines however they end, and gives lines, files or counts", async () => {
    const across = inBoth(":1:sum(", ":2:  price,");
    await expectResults({ files }, [
      [grep("sum\\(\\s+price", { multiline: true }), across],
      [grep("sum.*?price", { multiline: true }), across],
      [grep("sum\\(\\n  price"), across],
      [grep("sum(\n  price", { fixed: true }), across],
      [grep("^end[^\\n]*$"), inBoth(":5:end")],
      [grep("sum", { output: "files" }), "a.js\nb.py"],
      [grep("sum", { output: "count" }), inBoth(":2")],
      [grep("sum", { output: "count", path: "a.js" }), "a.js:2"],
      [grep("sum", { output: "files", head_limit: 1 }), "a.js\n[1-1 of 2. Go on with offset=1.]"],
      [grep("nothing", { output: "count" }), /^No matches/],
    ]);
  });

  it("takes plain text, a type of file, and context on one side", async () => {
    await expectResults({ files }, [
      [grep("(a.b)", { fixed: true, type: "py" }), "b.py:4:sum(a.b)"],
      [grep("sum", { type: "py", glob: "*.js" }), /^No matches/],
      [grep("sum", { type: "jsx" }), /no file type "jsx".*glob/],
      [grep("price", { before: 1 }), inBoth("-1-sum(", ":2:  price,")],
      [grep("price", { after: 1 }), inBoth(":2:  price,", "-3-);")],
      [grep("price", { after: 500 }), /Context stops at 100 lines/],
    ]);
  });

  it("makes the best of a pattern that ripgrep's own engine rejects", async () => {
    await expectResults({ files }, [
      [grep("(?<=\\()a(?!x)"), inBoth(":4:sum(a.b)")],
      [grep("sum(a"), /unclosed group.*plain text.*\na\.js:4:sum\(a\.b\)/],
      [grep("sum(|x("), /unclosed group.*Put a backslash/],
      [grep("(?<=a+)b"), /length of lookbehind/],
      [grep("a\0"), /NUL/],
    ]);
  });

  it("searches a file that it is given, although a NUL makes it look binary", async () => {
    await expectResults({ files: { log: "\0\nhit\n" } }, [
      [grep("hit", { path: "log" }), "log:2:hit"],
    ]);
  });

  it("keeps hidden and denied files out of every kind of output", async () => {
    const config = `[sandbox]\nhidden = ["out/hidden", "src/hidden.log"]
[[permissions.rules]]\ntool = "read_file"\npattern = "denied*"\ndecision = "deny"`;
    const names = ["out/hidden", "out/denied", "out/open", "src/hidden.log", "src/denied.log"];
    const all = { ".gitignore": "out/*\n*.log", "src/a": "", ...holding("hit", names) };
    await expectResults({ config, files: all }, [
      [grep("hit", { path: "out", multiline: true }), "out/open:1:hit"],
      [grep("hit", { path: "out", output: "files" }), "out/open"],
      [grep("hit", { path: "out", output: "count" }), "out/open:1"],
      [glob("out/*"), "out/open"],
      [grep("hit", { path: "src" }), /^No matches\. [^\n]*$/],
    ]);
  });
});
