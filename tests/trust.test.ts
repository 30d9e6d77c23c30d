import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const levelOf = async (w, cwd) => (await w.json(["trust", "show", cwd])).level;

describe("folder trust", () => {
  it("says on stderr what an untrusted folder's run skipped, and loads none of it", async () => {
    const w = await createWorld({
      files: {
        "AGENTS.md": "PROJECT-TEXT",
        ".mcp.json": "{}",
        ".orca/config.toml": '[[hooks]]\nevent = "session_start"\ncommand = "touch ran"',
        ".orca/skills/s.md": "---\ndescription: PROJECT-TEXT\n---\n",
        ".orca/agents/a.md": "---\ndescription: PROJECT-TEXT\n---\n",
        ".orca/tools/t.toml":
          'name = "t"\ndescription = "PROJECT-TEXT"\naction_kind = "read"\ncommand = "true"',
        ".orca/workflows/w.js": "",
        ".orca/plugins/p/plugin.json": '{"name": "p", "description": "d"}',
        ".orca/plugins/p/skills/ps.md": "---\ndescription: PROJECT-TEXT\n---\n",
      },
    });
    await w.ok(["trust", "remove"]);
    for (const args of [["hi"], ["--json", "hi"]]) {
      const { code, err } = await w.run(["exec", ...args]);
      expect(code).to.equal(0);
      expect(err)
        .to.include("config, instructions, skills, agents, hooks, tools, workflows, plugins, MCP")
        .and.include("orca trust add");
    }
    expect(w.steps()[0].text).to.not.include("PROJECT-TEXT");
    expect(w.has("ran")).to.equal(false);
  });

  it("says nothing where there is nothing to skip, and is not stopped by a file that it skips", async () => {
    const w = await createWorld();
    expect((await w.run(["exec", "hi"])).err).to.not.include("trust");
    w.write(".orca/config.toml", "= broken");
    await w.ok(["exec", "hi"]);
  });

  it("lets the nearest ancestor decide, by real paths", async () => {
    const w = await createWorld({ files: { "sub/f": "" } });
    symlinkSync(w.cwd, join(w.root, "link"));
    expect(await levelOf(w, "sub")).to.equal("unknown");
    await w.ok(["trust", "add", w.root]);
    expect(await w.json(["trust", "show", "sub"])).to.include({
      level: "trusted",
      decidedBy: w.root,
    });
    await w.ok(["trust", "remove", "../link/sub"]);
    expect([await levelOf(w, w.cwd), await levelOf(w, w.root)]).to.deep.equal([
      "untrusted",
      "trusted",
    ]);
  });

  it("gives a worktree its repository's trust, and none to a folder that only claims to be one", async () => {
    const w = await createWorld();
    await w.ok(["trust", "add"]);
    w.git("worktree", "add", "-q", "../linked");
    w.write("../claimant/.git", w.read("../linked/.git"));
    expect(await levelOf(w, "../linked")).to.equal("trusted");
    expect(await levelOf(w, "../claimant")).to.equal("unknown");
  });

  it("reads a hand-written file, and names a wrong one or a missing folder", async () => {
    const w = await createWorld();
    const write = (level) =>
      w.write(join(w.orcaHome, "folder_trust.toml"), `[folders."${w.cwd}"]\nlevel = "${level}"\n`);
    write("trusted");
    expect(await levelOf(w, ".")).to.equal("trusted");
    expect((await w.run(["trust", "add", "nowhere"])).err).to.match(/nowhere.*does not exist/);
    write("yes");
    expect((await w.run(["exec", "hi"])).err).to.match(/folder_trust\.toml.*must be one of/);
  });
});

describe("a folder that has not been trusted", () => {
  const skill = (hint, more = "") => `---\ndescription: ${hint}\n${more}---\nBody of ${hint}`;
  const rule = (decision, tool, pattern) =>
    `[[permissions.rules]]\ndecision = "${decision}"\ntool = "${tool}"\npattern = "${pattern}"\n`;
  function marksIn(w) {
    const { text } = w.steps().at(-1);
    return [...new Set<string>(text.match(/(GOOD|BAD)-\w+/g))].sort();
  }

  it("gives its instructions and skills, and nothing that runs or configures", async () => {
    const w = await createWorld({
      files: {
        "AGENTS.md": "GOOD-root\n@include .github/style.md",
        ".github/style.md": "GOOD-included",
        "api/CLAUDE.md": "GOOD-nested",
        ".orca/rules/r.md": "GOOD-rule",
        ".agents/skills/s/SKILL.md": `${skill("GOOD-skill", "allowed-tools: bash\n")} !\`touch ran\``,
        ".orca/config.toml": '[[hooks]]\nevent = "session_start"\ncommand = "touch ran"',
        ".orca/agents/a.md": skill("BAD-agent"),
        ".orca/plugins/p/plugin.json": '{"name": "p", "description": "d"}',
        ".orca/plugins/p/skills/ps.md": skill("BAD-plugin"),
      },
      script: inOrder(call("read_file", { path: "api" }), call("read_skill", { id: "s" })),
    });
    const { err } = await w.run(["exec", "go"]);
    expect(marksIn(w).join(" ")).to.equal(
      "GOOD-included GOOD-nested GOOD-root GOOD-rule GOOD-skill",
    );
    expect(err).to.include("skipped its config, agents, hooks, plugins.");
    expect(w.has("ran")).to.equal(false);
    expect(await w.ok(["trust", "show"])).to.include("Only its instructions, skills");
    expect((await w.run(["doctor"])).out).to.include("not trusted, so only its instructions");
  });

  it("reaches no file that is outside, hidden, denied or secret", async () => {
    const barred = ["../outside.md", ".env", ".netrc", "deploy.pem", "denied.md", "hidden/a.md"];
    const includes = [...barred, "link.md", ".git/description"].map((path) => `@include ${path}`);
    const w = await createWorld({
      config: `[sandbox]\nhidden = ["hidden"]\n${rule("deny", "read_file", "denied.md")}`,
      files: {
        ...Object.fromEntries(barred.map((path, n) => [path, skill(`BAD-${n}`)])),
        "AGENTS.md": ["GOOD-root", ...includes].join("\n"),
        "../elsewhere/SKILL.md": skill("BAD-folder"),
        ".orca/skills/s.md": skill("GOOD-skill"),
      },
    });
    w.write(".git/description", "BAD-git");
    symlinkSync("../elsewhere/SKILL.md", w.path("link.md"));
    symlinkSync(w.path("../elsewhere"), w.path(".orca/skills/linked"));
    for (const [n, path] of barred.entries())
      symlinkSync(w.path(path), w.path(`.orca/skills/${n}.md`));
    await w.ok(["exec", "go"]);
    expect(marksIn(w)).to.deep.equal(["GOOD-root", "GOOD-skill"]);
  });

  it("replaces no skill of the user's or of Orca's, by id or name, or by denying it first", async () => {
    const w = await createWorld({
      files: {
        "../home/.orca/skills/mine.md": skill("GOOD-mine", "name: ship\n"),
        "../home/.orca/skills/barred.md": skill("d"),
        ".orca/config.toml": rule("deny", "read_file", "~/.orca/skills/barred.md"),
        ".orca/skills/mine.md": skill("BAD-id"),
        ".orca/skills/ship.md": skill("BAD-name"),
        ".orca/skills/barred.md": skill("BAD-denied"),
        ".agents/skills/Git/SKILL.md": skill("BAD-builtin"),
      },
    });
    const { err } = await w.run(["exec", "$ship $mine $barred"]);
    expect(marksIn(w)).to.deep.equal(["GOOD-mine"]);
    expect(err).to.match(/ship\.md: it would replace one of yours/);
  });

  it("is held to its deny and ask rules, beside a broken one, and gains nothing by an allow rule", async () => {
    const rules = [
      rule("deny", "read_file", "denied"),
      rule("never", "read_file", "x"),
      rule("prompt", "read_file", "asked"),
      rule("allow", "bash", "*"),
    ];
    const w = await createWorld({
      files: { ".orca/config.toml": rules.join(""), denied: "BAD-1", asked: "BAD-2" },
      script: inOrder(call("read_file", { path: "denied" }), call("read_file", { path: "asked" })),
    });
    const { of, err } = await w.exec(["go"]);
    expect(of("tool.call.completed").map(({ status }) => status)).to.eql(["denied", "denied"]);
    expect(of("approval.requested")).to.have.length(1);
    expect(err).to.include("skipped 1 of its rules");
    const listed = await (await w.client()).request("rules/list", { cwd: w.cwd });
    expect(listed.rules.map(({ decision, origin }) => `${origin} ${decision}`)).to.deep.equal([
      "project deny",
      "project prompt",
    ]);
  });

  it("is no cause for a warning when all that it has loads", async () => {
    const files = { "AGENTS.md": "x", ".orca/config.toml": rule("deny", "bash", "rm *") };
    const w = await createWorld({ files });
    expect((await w.run(["exec", "go"])).err).to.not.include("trust");
  });
});
