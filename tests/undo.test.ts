import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect } from "chai";
import { after, again, edit, refusal, text, write } from "./support/changes.ts";
import { bash, gate, inOrder, say, until } from "./support/script.ts";
import { treeOf } from "./support/tree.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("undo and redo", () => {
  for (const git of [true, false]) {
    it(`bring back bytes, modes, links and folders after a reboot, ${git ? "in" : "without"} git`, async () => {
      const script = inOrder(
        bash(
          "printf '\\0\\1' >> bin.dat; chmod 644 run.sh; ln -sfn run.sh link; rm -rf old empty .env; " +
            "rm swap; mkdir -p swap/in; echo x > swap/in/f; mv 'odd name.txt' $'new\\nline'",
        ),
        write("made/by/tool.txt", "x"),
      );
      const files = {
        ".gitignore": ".env\n",
        ".env": "A=1\r\n",
        "bin.dat": Buffer.from([0xff, 0, 10]),
        "run.sh": "",
        "old/deep/f": "f",
        "odd name.txt": "é",
        swap: "a file",
      };
      const w = await createWorld({ git, files, script });
      chmodSync(w.path("run.sh"), 0o751);
      chmodSync(w.path(".env"), 0o600);
      mkdirSync(w.path("empty"), 0o500);
      symlinkSync("nowhere", w.path("link"));
      const [start, repository] = [treeOf(w.cwd), git && treeOf(w.path(".git"))];
      await w.ok(["exec", "--yolo", "go"]);
      const done = treeOf(w.cwd);
      expect(done).to.include.keys("swap/in/f", "made/by/tool.txt", "new\nline");
      w.reboot();

      expect(await w.ok(["undo"])).to.match(/restored +\.env\n[^]*removed +made\/\n/);
      expect(treeOf(w.cwd)).to.deep.equal(start);
      expect(await w.ok(["diff"])).to.equal("");
      await w.ok(["redo"]);
      expect(treeOf(w.cwd)).to.deep.equal(done);
      expect(git && treeOf(w.path(".git"))).to.deep.equal(repository);
    });
  }

  it("go turn by turn, and say when there is no more", async () => {
    const w = await after([edit("top", "one"), say("ok"), edit("one", "two")]);
    await again(w);
    const tops = [];
    for (const command of ["undo", "undo", "redo", "redo"]) {
      if (tops.length === 2) expect(await refusal(w, ["undo"])).to.contain("no changes to undo");
      await w.ok([command]);
      tops.push(w.read("a.txt").slice(0, 3));
    }
    expect(tops).to.deep.equal(["one", "top", "one", "two"]);
    expect(await refusal(w, ["redo"])).to.contain("nothing to redo");
  });

  it("leave what the user did between calls and afterwards, and tell the model", async () => {
    const meanwhile = () => {
      w.write("a.txt", text("AGENT", "USER"));
      w.write("new/mine.txt", "mine");
      return bash("sed -i s/AGENT/AGAIN/ a.txt; touch new/theirs.txt");
    };
    const script = inOrder(edit("top", "AGENT"), bash("mkdir new"), meanwhile);
    const w = await createWorld({ files: { "a.txt": text("top", "end") }, script });
    await w.ok(["exec", "--yolo", "go"]);
    w.write("a.txt", `${w.read("a.txt")}LATER\n`);
    expect(await w.ok(["diff"]))
      .to.contain("-top\n+AGAIN\n")
      .and.not.match(/USER|LATER|mine/);

    expect(await w.ok(["undo"])).to.match(/merged +a\.txt/);
    expect(w.read("a.txt")).to.equal(`${text("top", "USER")}LATER\n`);
    expect(readdirSync(w.path("new"))).to.deep.equal(["mine.txt"]);
    await again(w);
    expect(w.steps().at(-1).said.at(-2)).to.match(/undid.*a\.txt, new\/theirs\.txt \(removed\)/);
  });

  it("change nothing on a conflict, say where it is, and can leave that file out", async () => {
    const w = await after([edit("end", "AGENT"), write("b.txt", "b")]);
    w.write("a.txt", text("top", "MINE"));
    expect(await refusal(w, ["undo"])).to.contain("a.txt has since been changed at line 22");
    await w.ok(["undo", "--skip-conflicts"]);
    expect([w.read("a.txt"), w.has("b.txt")]).to.deep.equal([text("top", "MINE"), false]);
  });

  it("overwrite a conflict when told to, and a redo returns the later edits", async () => {
    const w = await after([edit("end", "AGENT"), write("b.txt", "b")]);
    w.write("a.txt", text("top", "MINE"));
    w.write("b.txt", "mine");
    expect(await refusal(w, ["undo"])).to.contain("--overwrite");
    expect(await w.ok(["undo", "--overwrite"])).to.match(/restored +a\.txt/);
    expect([w.read("a.txt"), w.has("b.txt")]).to.deep.equal([text("top", "end"), false]);
    await w.ok(["redo"]);
    expect([w.read("a.txt"), w.read("b.txt")]).to.deep.equal([text("top", "MINE"), "mine"]);
  });

  it("work in a fork, on what the original did", async () => {
    const w = await after([edit("top", "one")]);
    const [{ id }] = await w.json(["sessions", "list"]);
    const { session_id: forkId } = (await w.exec(["--fork", id, "next"])).end;
    await w.ok(["undo", forkId]);
    expect(w.read("a.txt")).to.equal(text("top", "end"));
  });

  it("only list the files in a dry run", async () => {
    const w = await after([write("b.txt", "b")]);
    const { files } = await w.json(["undo", "--dry-run"]);
    expect([files, w.has("b.txt")]).to.deep.equal([[{ path: "b.txt", action: "removed" }], true]);
    await w.ok(["undo"]);
    expect(w.has("b.txt")).to.equal(false);
  });

  it("refuse while the session runs, and on another branch", async () => {
    const finish = gate();
    const w = await createWorld({ script: inOrder(write("b.txt", "b"), () => finish) });
    const id = (await w.ok(["exec", "--yolo", "--detach", "go"])).trim();
    await until(() => w.steps().length === 2, "the second request");
    expect(await refusal(w, ["undo"])).to.contain(`orca stop ${id}`);
    finish.open(say("done"));
    await w.ok(["wait", id]);
    w.git("checkout", "-qb", "other");
    expect(await refusal(w, ["undo"])).to.match(/made on main, and other is[^]*--force/);
    await w.ok(["undo", "--force"]);
    expect(w.has("b.txt")).to.equal(false);
  });

  it("fail on a missing snapshot, and do not take it for a file that did not exist", async () => {
    const w = await after([edit("top", "AGENT"), write("b.txt", "b")]);
    rmSync(join(w.orcaHome, "snapshots"), { recursive: true });
    expect(await refusal(w, ["undo"])).to.contain("snapshot of a.txt is gone");
  });

  it("never write through a link that has taken a folder's place", async () => {
    const w = await after([bash("rm src/f")], { files: { "src/f": "f" } });
    rmSync(w.path("src"), { recursive: true });
    mkdirSync(w.path("../elsewhere"));
    symlinkSync("../elsewhere", w.path("src"));
    expect(await refusal(w, ["undo"])).to.contain("src is no longer a folder");
    expect(readdirSync(w.path("../elsewhere"))).to.deep.equal([]);
  });

  it("keep the only copy of a file that was moved in, and name what has no snapshot", async () => {
    const script = inOrder(bash("mv ../thesis.txt .; rm -r node_modules; mv README.md moved.md"));
    const w = await createWorld({
      script,
      files: { "../thesis.txt": "mine", "package.json": "{}" },
    });
    w.write("node_modules/a/index.js", "");
    await w.ok(["exec", "--yolo", "go"]);
    const { err } = await w.run(["undo"]);
    expect(err).to.match(/No snapshot covers.*node_modules\/, thesis\.txt/);
    expect(["thesis.txt", "README.md", "moved.md"].map(w.has)).to.deep.equal([true, true, false]);
  });

  it("keep the only copy of a file that was moved in and then renamed", async () => {
    const files = { "../thesis.txt": "mine" };
    const w = await after([bash("mv ../thesis.txt ."), bash("mv thesis.txt final.txt")], { files });
    await w.ok(["undo"]);
    expect([w.read("thesis.txt"), w.has("final.txt")]).to.deep.equal(["mine", false]);
  });

  it("keep what a file without a snapshot was turned into", async () => {
    const files = { "big.log": Buffer.alloc(3e6) };
    const config = "[storage]\nmirrors_mib = 2";
    const w = await after([bash("gzip big.log; touch other")], { files, config, git: false });
    const { warnings } = await w.json(["undo"]);
    expect(["big.log.gz", "other"].map(w.has)).to.deep.equal([true, false]);
    expect(warnings.join()).to.contain("big.log.gz");
  });

  it("say where a folder without a snapshot was moved to", async () => {
    const w = await after([bash("mv app web")], {
      files: { "app/node_modules/.package-lock.json": "" },
      git: false,
    });
    expect((await w.json(["undo"])).warnings.join()).to.contain("web/node_modules/");
  });

  it("work in a fork whose original was deleted", async () => {
    const w = await after([edit("top", "one")]);
    const [{ id }] = await w.json(["sessions", "list"]);
    const client = await w.client();
    await client.request("session/fork", { sessionId: id, env: w.env });
    await client.request("session/delete", { sessionId: id });
    await w.ok(["undo"]);
    expect(w.read("a.txt")).to.equal(text("top", "end"));
  });

  it("do not advise switching back when the user switched in mid-turn", async () => {
    const script = inOrder(
      edit("top", "one"),
      () => (w.git("checkout", "-qb", "next"), edit("end", "two")),
    );
    const w = await createWorld({ script, files: { "a.txt": text("top", "end") } });
    await w.ok(["exec", "go"]);
    expect(await refusal(w, ["undo"]))
      .to.contain("on main and next")
      .and.not.contain("Switch");
    await w.ok(["undo", "--force"]);
    expect(w.read("a.txt")).to.equal(text("top", "end"));
  });

  it("bring back a file that was overwritten with one too large for the mirror", async () => {
    const w = await after([bash("head -c 3M /dev/zero > a.txt")], {
      config: "[storage]\nmirrors_mib = 2",
    });
    await w.ok(["undo"]);
    expect(w.read("a.txt")).to.equal(text("top", "end"));
  });

  it("part a file from the one that was linked over it", async () => {
    const w = await after([bash("ln -f README.md a.txt")]);
    await w.ok(["undo"]);
    expect([w.read("README.md"), w.read("a.txt")]).to.deep.equal(["sample\n", text("top", "end")]);
  });

  it("are rolled back by the next daemon when a crash cuts one off", async () => {
    const names = Array.from({ length: 600 }, (_, n) => `src/${n}`);
    const w = await after([bash("sed -i s/old/new/ src/*")], {
      files: Object.fromEntries(names.map((name) => [name, "old"])),
    });
    const [done, { pid }] = [treeOf(w.cwd), await w.json(["daemon", "status"])];
    const undoing = w.run(["undo"]);
    while (w.read("src/0") !== "old") await setImmediate();
    process.kill(pid, "SIGKILL");
    await undoing;
    await w.ok(["sessions", "list"]);
    expect(treeOf(w.cwd)).to.deep.equal(done);
    await w.ok(["undo"]);
    expect(w.git("status", "--porcelain")).to.equal("");
  });

  it("take back what a hook did to a written file", async () => {
    const config = '[[hooks]]\nevent = "post_tool_use"\ncommand = "echo formatted >> b.txt"';
    const w = await after([write("b.txt", "b")], { config });
    expect(w.read("b.txt")).to.contain("formatted");
    await w.ok(["undo"]);
    expect(w.has("b.txt")).to.equal(false);
  });

  it("bring back a workspace that was removed whole", async () => {
    const w = await after([bash('rm -rf "$PWD"')], { git: false });
    const [{ id }] = await w.json(["sessions", "list"], { cwd: w.home });
    await w.ok(["undo", id], { cwd: w.home });
    expect(w.read("a.txt")).to.equal(text("top", "end"));
  });

  it("cover a file that a tool wrote outside the workspace", async () => {
    const w = await after([edit("old", "new", "../out.txt")], { files: { "../out.txt": "old" } });
    await w.ok(["undo"]);
    expect(w.read("../out.txt")).to.equal("old");
  });
});
