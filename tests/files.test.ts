import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { savedForms } from "./support/saved-forms.ts";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const read = (path, more = {}) => call("read_file", { path, ...more });
const edit = (path, old_text, new_text, more = {}) =>
  call("edit", { path, old_text, new_text, ...more });
const write = (path, content) => call("write_file", { path, content });
const grep = (pattern, more = {}) => call("grep", { pattern, ...more });
const glob = (pattern, more = {}) => call("glob", { pattern, ...more });
const together = (replies) => ({ ...replies[0], calls: replies.flatMap(({ calls }) => calls) });

const scripted = (files, ...replies) => createWorld({ files, script: inOrder(...replies) });

async function resultsOf(w) {
  await w.ok(["exec", "go"]);
  return w.results();
}

describe("read_file", () => {
  it("shows the same numbered lines however the file was saved", async () => {
    const forms = savedForms("café\n漢\n");
    const w = await scripted(Object.fromEntries(forms), ...forms.map(([name]) => read(name)));
    expect(await resultsOf(w)).to.deep.equal(forms.map(() => "1\tcafé\n2\t漢"));
  });

  it("pages a long file, and says how to go on", async () => {
    const long = Array.from({ length: 5000 }, (_, n) => `l${n + 1}\n`).join("");
    const pages = [{}, { offset: 4999 }, { offset: 3, limit: 1 }, { offset: 6000 }];
    const w = await scripted({ long }, ...pages.map((page) => read("long", page)));
    const [first, last, one, beyond] = await resultsOf(w);
    expect(first).to.match(/2000\tl2000\n\[Lines 1-2000 of 5000\. Go on with offset=2001\.\]$/);
    expect(last).to.equal("4999\tl4999\n5000\tl5000");
    expect(one).to.match(/^3\tl3\n\[/);
    expect(beyond).to.include("ends at line 5000");
  });

  it("says in a few words what a huge line, a binary, a FIFO, a device, a folder or a missing file is", async () => {
    const w = await scripted(
      { "d/main.ts": "", binary: Buffer.from([1, 0, 2]) },
      ...["huge", "binary", "fifo", "/dev/zero", "d", "d/main.js"].map((path) => read(path)),
      edit("huge", "x", "y"),
      write("fifo", "x"),
    );
    w.write("huge", Buffer.alloc(40 * 1024 * 1024, "x"));
    execFileSync("mkfifo", [w.path("fifo")]);
    await w.ok(["exec", "--yolo", "go"]);
    const kinds = [/line cut/, /binary/, /FIFO/, /device/, /folder/, /not exist.*main\.ts/];
    for (const [index, kind] of [...kinds, /16 MiB/, /FIFO/].entries())
      expect(w.results()[index]).to.match(kind).and.have.length.below(3000);
  });
});

describe("edit and write_file", () => {
  it("keep the encoding, line ends, mode and links of any file", async () => {
    const cases = fc.sample(
      fc.record({
        form: fc.nat(3),
        mode: fc.constantFrom(0o644, 0o755, 0o600, 0o664),
        link: fc.constantFrom(undefined, symlinkSync, linkSync),
        rewrites: fc.boolean(),
        added: fc.string({ unit: fc.constantFrom("a", "é", "😀", "\n", "$&", "\\") }),
      }),
      { seed: 7, numRuns: 40 },
    );
    const text = (middle) => `first\n${middle}\nlast`;
    const calls = cases.flatMap(({ link, rewrites, added }, n) => {
      const path = link ? `d/link${n}` : `d/file${n}`;
      return rewrites ? [read(path), write(path, text(added))] : edit(path, "OLD", added);
    });
    const w = await scripted({}, together(calls));
    for (const [n, { form, mode, link }] of cases.entries()) {
      w.write(`d/file${n}`, savedForms(text("OLD"))[form][1]);
      chmodSync(w.path(`d/file${n}`), mode);
      link?.(w.path(`d/file${n}`), w.path(`d/link${n}`));
    }
    const names = readdirSync(w.path("d"));
    await resultsOf(w);
    for (const [n, { form, mode, link, added }] of cases.entries()) {
      const expected = savedForms(text(added))[form][1].toString("hex");
      expect(w.read(`d/file${n}`, "hex"), `case ${n}`).to.equal(expected);
      expect(statSync(w.path(`d/file${n}`)).mode & 0o777).to.equal(mode);
      const entry = link && lstatSync(w.path(`d/link${n}`));
      if (entry) expect(link === linkSync ? entry.nlink === 2 : entry.isSymbolicLink()).to.be.true;
    }
    expect(readdirSync(w.path("d"))).to.deep.equal(names);
  });

  it("explain a miss or several matches, and write nothing", async () => {
    const files = { a: "x = 1\nconst total = sum(a)\nx = 1\n" };
    const misses = [
      edit("a", "let total = sum(b)", ""),
      edit("a", "x = 1", ""),
      edit("a", "", "y"),
    ];
    const w = await scripted(files, ...misses);
    const [missed, several, empty] = await resultsOf(w);
    expect(missed).to.include("2\tconst total = sum(a)");
    expect(several).to.include("lines 1, 3");
    expect(empty).to.include("old_text is empty");
    expect(w.read("a")).to.equal(files.a);
  });

  it("refuse to overwrite what the user saved since the read, until it is read again", async () => {
    const w = await scripted(
      { a: "one\n" },
      read("a"),
      () => (w.write("a", "two\n"), write("a", "mine\n")),
      edit("a", "two", "two!"),
      write("a", "mine\n"),
      read("a"),
      () => (w.write("a", "two!\n"), write("a", "two! and mine\n")),
    );
    const results = await resultsOf(w);
    expect([results[1], results[3]].map((text) => /has changed/.test(text))).to.eql([true, true]);
    expect(w.read("a")).to.equal("two! and mine\n");
  });

  it("never write back a lossy reading", async () => {
    const latin1 = (text) => Buffer.from(text, "latin1");
    const w = await scripted(
      { a: latin1("café old") },
      write("a", "caf\uFFFD new"),
      edit("a", "old", "new"),
    );
    expect((await resultsOf(w))[0]).to.include("not UTF-8");
    expect(w.read("a", "latin1")).to.equal("café new");
  });

  it("make missing folders, apply a reply's edits in order, and report diffs", async () => {
    const path = "new/deep/a";
    const all = { replace_all: true };
    const w = await scripted({}, together([write(path, "1 1\n"), edit(path, "1", "2", all)]));
    const { of } = await w.exec(["go"]);
    expect(w.read(path)).to.equal("2 2\n");
    expect(of("tool.call.completed")[1].diff).to.include("-1 1\n+2 2");
  });
});

describe("glob and grep", () => {
  const files = {
    ".gitignore": "dist\n",
    "dist/out.js": "needle\n",
    ".github/ci.yml": "needle\n",
    "src/a.ts": "one\r\nNeedle\r\nthree\r\n",
    "src/deep/b.ts": "--flag\n",
  };

  it("see hidden files, and ignored ones only when the path names them", async () => {
    const calls = [glob("**/*.{js,yml}"), glob("dist/*"), grep("needle"), glob("src/*.ts")];
    const w = await scripted(files, ...calls, glob("*.ts"));
    expect(await resultsOf(w)).to.deep.equal([
      ".github/ci.yml",
      "dist/out.js",
      ".github/ci.yml:1:needle",
      "src/a.ts",
      "src/a.ts\nsrc/deep/b.ts",
    ]);
  });

  it("take brackets in a name as they are, and say that folders are not listed", async () => {
    const page = "app/(shop)/[id]/page.tsx";
    const calls = [
      glob("app/(shop)/[id]/*.tsx"),
      glob("**/(shop)/**/*.@(ts|tsx)"),
      glob("copy (1).txt"),
      grep("x", { glob: "app/(shop)/**" }),
    ];
    const w = await scripted({ [page]: "x", "copy (1).txt": "" }, ...calls, glob("app/*"));
    const results = await resultsOf(w);
    expect(results.slice(0, -1)).to.deep.equal([page, page, "copy (1).txt", `${page}:1:x`]);
    expect(results.at(-1)).to.contain("read_file lists a folder");
  });

  it("take case, context and pages, and treat a pattern as no flag", async () => {
    const w = await scripted(
      files,
      grep("^needle$", { ignore_case: true, context: 1, glob: "*.ts" }),
      glob("*.ts", { head_limit: 1 }),
      glob("*.ts", { offset: 1 }),
      grep("--flag"),
      grep("(open"),
    );
    const [context, first, second, flag, broken] = await resultsOf(w);
    expect(context).to.equal("src/a.ts-1-one\nsrc/a.ts:2:Needle\nsrc/a.ts-3-three");
    expect([first, second]).to.eql(["src/a.ts\n[1-1 of 2. Go on with offset=1.]", "src/deep/b.ts"]);
    expect(flag).to.equal("src/deep/b.ts:1:--flag");
    expect(broken).to.include("unclosed group");
  });

  it("leave out what a rule forbids reading", async () => {
    const w = await scripted(files, grep("needle", { ignore_case: true }));
    w.configure('[[permissions.rules]]\ntool = "read_file"\npattern = "src"\ndecision = "deny"');
    expect(await resultsOf(w)).to.deep.equal([".github/ci.yml:1:needle"]);
  });
});

describe("@ mentions", () => {
  it("send a file or some of its lines with the prompt, but no file of secrets", async () => {
    const files = { "my notes": "NOTES", "a.ts": "ONE\nTWO\n", ".env": "A=HIDDEN" };
    const w = await scripted(files);
    const { err } = await w.run(["exec", 'see @"my notes", @a.ts:2. and @.env, me@a.ts']);
    expect(w.steps()[0].text.match(/NOTES|ONE|TWO|HIDDEN/g)).to.deep.equal(["NOTES", "TWO"]);
    expect(err).to.include(".env was not attached");
  });

  it("are completed by a fuzzy search of what git does not ignore", async () => {
    const w = await scripted({ ".gitignore": "dist", "dist/main.js": "", "src/main.ts": "" });
    const client = await w.client();
    const { paths } = await client.request("files/search", { cwd: w.cwd, query: "smain" });
    expect(paths).to.deep.equal(["src/main.ts"]);
  });
});
