import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { savedForms } from "./support/saved-forms.ts";
import { call, expectOnlyGrowth, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const marksIn = ({ text }) => text.match(/[A-Z]+-RULE/g) ?? [];

async function trustedWorld(options) {
  const w = await createWorld(options);
  await w.ok(["trust", "add"]);
  return w;
}

describe("instructions", () => {
  it("go from the user's own down to the working folder's, with CLAUDE.md where a folder has no AGENTS.md", async () => {
    const w = await trustedWorld({
      files: {
        "AGENTS.md": "ROOT-RULE",
        "CLAUDE.md": "SHADOWED-RULE",
        ".orca/rules/style.md": "STYLE-RULE",
        "a/CLAUDE.md": "MIDDLE-RULE",
        "a/b/AGENTS.md": "DEEP-RULE",
        "other/AGENTS.md": "OTHER-RULE",
      },
    });
    w.write(join(w.orcaHome, "AGENTS.md"), "USER-RULE");
    await w.ok(["exec", "hi"], { cwd: w.path("a/b") });
    const expected = ["USER", "ROOT", "STYLE", "MIDDLE", "DEEP"].map((name) => `${name}-RULE`);
    expect(marksIn(w.steps()[0])).to.deep.equal(expected);
  });

  it("give the same request however the file was saved", async () => {
    const w = await trustedWorld({ files: { "more.md": "INCLUDED-RULE" } });
    for (const [, bytes] of savedForms("# Règles\n@include more.md\nEND-RULE\n")) {
      w.write("AGENTS.md", bytes);
      await w.ok(["exec", "hi"]);
    }
    const prompts = new Set(w.steps().map(({ body }) => body.messages[0].content));
    expect([...prompts]).to.have.length(1);
    expect([...prompts][0]).to.include("# Règles\nINCLUDED-RULE\nEND-RULE");
  });

  it("take in no file that git ignores, nor any of git's own, before trust", async () => {
    const kept = ["config/local.yml", "sub/own.yml", "excluded.txt", "global.txt", "named.txt"];
    const includes = [...kept, "link.md", ".git/notes.md", "shared.md"];
    const w = await createWorld({
      files: { ".gitignore": "/config/\r\nAGENTS.md\r\n", "sub/.gitignore": "own.*" },
    });
    w.write("AGENTS.md", includes.map((name) => `@include ${name}`).join("\n"));
    for (const name of [...kept, "config/linked.yml"]) w.write(name, "PRIVATE-RULE");
    symlinkSync("config/linked.yml", w.path("link.md"));
    w.write("shared.md", "SHARED-RULE");
    w.write(".git/notes.md", "GIT-RULE");
    w.write(".git/info/exclude", "excluded.txt");
    w.write(join(w.home, ".config/git/ignore"), "global.txt");
    w.write(join(w.home, ".gitconfig"), "[core]\n\texcludesFile = ~/ignored\n");
    w.write(join(w.home, "ignored"), "named.txt");
    const { err } = await w.run(["exec", "hi"]);
    expect(err).to.include("local.yml: git ignores it, and the folder is not trusted");
    await w.ok(["trust", "add"]);
    await w.ok(["exec", "hi"]);
    expect(w.steps().map(marksIn)).to.deep.equal([
      ["SHARED-RULE"],
      [...Array(6).fill("PRIVATE-RULE"), "SHARED-RULE"],
    ]);
  });

  it("include each file once, and name those that are missing, outside the project or secret", async () => {
    const includes = ["a.md", "gone.md", "../outside.md", "link.md", ".env"];
    const w = await trustedWorld({
      files: {
        "AGENTS.md": includes.map((name) => `@include ${name}\n`).join(""),
        "a.md": "ONCE-RULE\n@include AGENTS.md\n```\n@include b.md\n```",
        "b.md": "FENCED-RULE",
        ".env": "NOTE=SECRET-RULE",
        "../outside.md": "OUTSIDE-RULE",
        "../linked.md": "LINKED-RULE",
      },
    });
    symlinkSync("../linked.md", w.path("link.md"));
    const { code, err } = await w.run(["exec", "hi"]);
    expect([code, marksIn(w.steps()[0])]).to.deep.equal([0, ["ONCE-RULE"]]);
    for (const name of ["gone.md", "outside.md", "link.md", ".env"]) expect(err).to.include(name);
  });

  it("follow a CLAUDE.md's @PATH line, and leave one that names no file", async () => {
    const w = await trustedWorld({
      files: { "CLAUDE.md": "@docs/style.md\n@pytest.fixture\n", "docs/style.md": "STYLE-RULE" },
    });
    await w.ok(["exec", "hi"]);
    expect(w.steps()[0].body.messages[0].content).to.include("STYLE-RULE\n@pytest.fixture");
  });

  it("skip a file that is over the limit, and keep the rest", async () => {
    const files = { "AGENTS.md": "x".repeat(300_000), ".orca/rules/a.md": "KEPT-RULE" };
    const w = await trustedWorld({ files });
    expect((await w.run(["exec", "hi"])).err).to.match(/AGENTS\.md.*256 KiB/);
    expect(marksIn(w.steps()[0])).to.deep.equal(["KEPT-RULE"]);
  });

  it("append a deeper folder's file once, when a file under it is touched, but not a dependency's", async () => {
    const read = (path) => call("read_file", { path });
    const w = await trustedWorld({
      files: {
        "api/AGENTS.md": "API-RULE",
        "api/v1/a.js": "",
        "node_modules/p/AGENTS.md": "DEPENDENCY-RULE",
        "node_modules/p/index.js": "",
      },
      script: inOrder(read("node_modules/p/index.js"), read("api/v1/a.js"), read("api/v1/a.js")),
    });
    await w.ok(["exec", "hi"]);
    expect(w.steps().map(marksIn)).to.deep.equal([[], [], ["API-RULE"], ["API-RULE"]]);
    expectOnlyGrowth(w.steps());
  });

  it("append a change between turns, so that the provider's cache holds", async () => {
    const w = await trustedWorld({ files: { "AGENTS.md": "OLD-RULE" } });
    await w.ok(["exec", "one"]);
    w.write("AGENTS.md", "NEW-RULE");
    for (const prompt of ["two", "three"]) await w.ok(["exec", "--continue", prompt]);
    expect(marksIn(w.steps()[2])).to.deep.equal(["OLD-RULE", "NEW-RULE"]);
    expectOnlyGrowth(w.steps());
  });

  it("outlast a compaction, also those that came late", async () => {
    const w = await trustedWorld({
      files: { "AGENTS.md": "ROOT-RULE", "api/AGENTS.md": "API-RULE", "api/a.js": "" },
      script: inOrder(call("read_file", { path: "api/a.js" })),
    });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "one");
    await client.nth("turn.completed");
    await client.request("session/compact", { sessionId });
    await client.nth("context.compacted");
    await w.ok(["exec", "resume", sessionId, "two"]);
    expect(marksIn(w.steps().at(-1))).to.deep.equal(["ROOT-RULE", "API-RULE"]);
  });
});

describe("--bare and --tools", () => {
  it("--bare offers three tools, and no instructions or skills", async () => {
    const w = await trustedWorld({ files: { "AGENTS.md": "ROOT-RULE" } });
    await w.ok(["exec", "--bare", "use $git"]);
    const [first] = w.steps();
    expect(first.tools).to.have.members(["read_file", "grep", "glob"]);
    expect(first.text).to.not.match(/ROOT-RULE|skill/i);
  });

  it("--tools offers exactly those, refuses a call to another, and names an unknown one", async () => {
    const w = await createWorld({
      script: inOrder(call("write_file", { path: "made", content: "" })),
    });
    await w.ok(["exec", "--tools", "grep,read_skill", "go"]);
    expect(w.steps()[0].tools).to.have.members(["grep", "read_skill"]);
    expect(w.has("made")).to.equal(false);
    const { code, err } = await w.run(["exec", "--tools", "grpe", "go"]);
    expect(code).to.equal(1);
    expect(err).to.match(/no tool named "grpe".*grep/);
  });
});

describe("the user's own instructions", () => {
  it("include notes from a dot folder, and nothing else there or in a credential store", async () => {
    const world = await createWorld({
      files: {
        "../home/.orca/AGENTS.md": "@~/.tool/style.md\n@~/.tool/login\n@~/.ssh/notes.md\n",
        "../home/.tool/style.md": "STYLE-NOTES",
        "../home/.tool/login": "PRIVATE-MATERIAL",
        "../home/.ssh/notes.md": "PRIVATE-MATERIAL",
      },
    });
    await world.ok(["exec", "hi"]);
    const sent = JSON.stringify(world.model.requests.map(({ body }) => body));
    expect(sent).to.include("STYLE-NOTES").and.not.include("PRIVATE-MATERIAL");
  });
});
