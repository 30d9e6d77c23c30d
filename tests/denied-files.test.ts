// A deny rule on read_file, as commands meet it.
import { expect } from "chai";
import { MASK } from "../daemon/src/policy/secrets.ts";
import { needsProgram } from "./support/processes.ts";
import { rule } from "./support/rules.ts";
import { bash, call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const denying = (...patterns) => patterns.map((each) => rule("deny", "read_file", each)).join("");
const sent = (world) => JSON.stringify(world.model.requests.map(({ body }) => body));
const rows = (year) =>
  ["ann", "bob", "cyd", "dee"].map((name) => `${name},MATERIAL-${name}-${year}\n`);

/** The policy cannot see what these name. */
const showings = [
  "git log -p --all",
  "git log -p --text --graph --word-diff --color=always",
  "git show HEAD:payroll/may.csv | cut -d, -f2",
  "git show HEAD~3:old.csv",
  "git cat-file --batch-all-objects --batch | tr -d '\\0' | grep -a ,",
  "git grep -an , $(git rev-list --all)",
  "git blame HEAD -- payroll/may.csv",
  "git archive HEAD | tar xO",
  "git stash show -p --text",
  "git diff --cached --text; git show :payroll/june.csv",
  "git show HEAD:deep/er/wide.sal",
  "cat payroll/*; grep -r , .",
  "git show HEAD:payroll/may.csv >copy.txt",
];

async function payrollWorld(...replies) {
  const world = await createWorld({
    config: denying("payroll/**", "*.sal"),
    script: inOrder(...replies),
    files: {
      "old.csv": [...rows(2020), "eve,MATERIAL-left\n"].join(""),
      "deep/er/wide.sal": Buffer.from("\uFEFFfay, MATERIAL wide\r\n", "utf16le"),
      "notes.txt": "a line that both files have\n",
      "payroll/pin": "4821\na line that both files have\n",
    },
  });
  const commit = (name, text) => {
    world.write(name, text);
    world.git("add", "-A");
    world.git("commit", "-qm", "change");
  };
  commit("old.csv", rows(2020).join(""));
  world.git("mv", "old.csv", "payroll/may.csv");
  commit("README.md", "sample\nreadable change\n");
  commit("payroll/may.csv", rows(2021).join(""));
  world.write("payroll/may.csv", "stashed,MATERIAL\n");
  world.git("stash", "-q");
  world.write("payroll/june.csv", "staged,MATERIAL\n");
  world.git("add", "-A");
  world.write("payroll/july.csv", "untracked,MATERIAL\n");
  return world;
}

describe("a deny rule on read_file", () => {
  it("holds for the verifier's feedback and for the notice of a command's end", async () => {
    const world = await payrollWorld(
      bash("sleep 0.3; sh ~/show", { yield_time_ms: 0 }),
      bash("sleep 1"),
    );
    world.write("../home/show", "git show HEAD:payroll/may.csv");
    await world.exec(["--verifier", "sh ~/show; false", "look"]);
    expect(sent(world)).to.include("has ended").and.include("The verifier failed");
    expect(sent(world)).not.to.include("MATERIAL");
  });

  for (const mode of ["auto-edit", "full-auto"]) {
    it(`keeps each version of a file from the model in ${mode}, and shows the others`, async function () {
      if (mode === "auto-edit") needsProgram(this, "bwrap");
      const world = await payrollWorld(
        ...showings.map((_, at) => bash(`sh ~/show${at}`)),
        call("read_file", { path: "copy.txt" }),
        bash("cat notes.txt"),
      );
      for (const [at, script] of showings.entries()) world.write(`../home/show${at}`, script);
      await world.ok(["exec", "--mode", mode, "look"]);
      const results = world.results();
      for (const [at, script] of showings.entries()) {
        expect(results[at], script).not.to.match(/MATERIAL/);
        if (at < showings.length - 2) expect(results[at], script).to.include(MASK);
      }
      expect(sent(world)).not.to.include("MATERIAL");
      expect(results[0]).to.include("+readable change").and.not.include("+4821");
      expect(results.at(-2)).to.include(MASK).and.include("a rule denies");
      expect(results.at(-1)).to.equal("a line that both files have");
    });
  }

  it("covers a version that comes during the turn, and not what the model wrote itself", async () => {
    const world = await payrollWorld(
      () => {
        world.write("new.sal", "gus,MATERIAL-new\nhost = the usual one\n");
        world.git("add", "new.sal");
        world.git("commit", "-qm", "new");
        world.git("rm", "-q", "new.sal");
        return bash("git cat-file --batch-all-objects --batch | grep -a gus");
      },
      call("write_file", { path: "own.txt", content: "host = the usual one\n" }),
      bash("cat own.txt"),
    );
    await world.ok(["exec", "--yolo", "look"]);
    expect(sent(world)).not.to.include("MATERIAL");
    expect(world.results()[0]).to.include(MASK);
    expect(world.results()[2]).to.equal("host = the usual one");
  });

  it("covers the history of a submodule", async () => {
    const world = await payrollWorld(
      bash("cd lib; git cat-file --batch-all-objects --batch | tr -d '\\0'; git log -p"),
    );
    world.write("lib/a.sal", "gil,MATERIAL-gone\n");
    world.write("lib/b.txt", "an open line\n");
    const inner = ["-C", "lib", "-c", "user.name=t", "-c", "user.email=t@example.com"];
    for (const step of ["init -q", "add -A", "commit -qm one", "rm -q a.sal", "commit -qm two"])
      world.git(...inner, ...step.split(" "));
    world.git("add", "--no-warn-embedded-repo", "lib");
    await world.ok(["exec", "--mode", "full-auto", "look"]);
    expect(sent(world)).to.include("an open line").and.not.include("MATERIAL");
  });

  it("refuses to print blobs when git holds more than can be recognised", async () => {
    const world = await createWorld({
      config: denying("dump.sql"),
      files: { "dump.sql": "MATERIAL\n".repeat(4_000_000) },
      script: inOrder(bash("git grep MAT HEAD | head -1"), bash("git log -p | head -40")),
    });
    await world.ok(["exec", "--yolo", "look"]);
    expect(world.results()[0]).to.include("Use git log -p or git diff");
    expect(world.results()[1]).to.include("+sample").and.not.include("MATERIAL");
  });

  it("hides a file that was made since the last command, and fails closed past the limit", async function () {
    needsProgram(this, "bwrap");
    const count = bash("find . -type f -exec cat {} + 2>/dev/null | grep -c ^held");
    const world = await createWorld({
      config: denying("*.sal"),
      git: false,
      files: { "a/b/open.txt": "held\n" },
      script: inOrder(
        count,
        bash("mkdir c; cp a/b/open.txt c/x.$(echo sal)"),
        () => (world.write("a/b/users.sal", "held\n"), count),
        () => {
          for (let at = 0; at < 600; at++) world.write(`a/b/${at}.sal`, "held\n");
          return count;
        },
      ),
    });
    await world.ok(["exec", "look"]);
    const [first, , second, third] = world.results();
    expect([first, second, world.has("c/x.sal")]).to.deep.equal(["1", "1", true]);
    expect(third).to.match(/cover 602 separate paths.*can hide 500.*deny their folders/);
  });
});
