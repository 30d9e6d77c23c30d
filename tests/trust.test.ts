import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { createWorld } from "./support/world.ts";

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
