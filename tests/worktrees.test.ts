import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { needsProgram } from "./support/processes.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const create = (w, ...args) => w.json(["worktree", "create", ...args]);
const branches = (w) => w.git("branch", "--format=%(refname:short)").trim().split("\n");

/** The one line with which `orca worktree ARGS` refuses. */
async function refusal(w, ...args) {
  const { code, err } = await w.run(["worktree", ...args]);
  expect([code, err.trim().split("\n").length], err).to.deep.equal([1, 1]);
  return err;
}

function commitIn(w, folder, name, content) {
  w.write(join(folder, name), content);
  w.git("-C", folder, "add", "-A");
  w.git("-C", folder, "commit", "-qm", `Write ${name}`);
}

describe("orca worktree", () => {
  it("runs an agent apart from the user's tree, then merges and removes its work", async () => {
    const held = gate();
    const write = () => held.then(() => call("write_file", { path: "fix.txt", content: "x" }));
    const w = await createWorld({ script: inOrder(write, say("fixed")) });
    const { path, sessionId } = await create(w, "fix/login", "--prompt", "fix it");
    expect(await w.ok(["worktree", "ps"])).to.match(
      new RegExp(`fix-login +orca +${sessionId} +running`),
    );
    expect(await refusal(w, "remove", "fix/login", "--force")).to.include(`orca stop ${sessionId}`);
    expect(await refusal(w, "merge", "fix/login")).to.include("in use");
    held.open();
    await w.ok(["wait", sessionId]);
    expect([w.has(join(path, "fix.txt")), w.git("status", "--porcelain")]).to.deep.equal([
      true,
      "",
    ]);

    expect(await refusal(w, "remove", "fix/login")).to.include("uncommitted work (fix.txt)");
    expect(await refusal(w, "merge", "fix/login")).to.include("--commit");
    await w.ok(["worktree", "merge", "fix/login", "--commit", "Fix the login"]);
    await w.ok(["worktree", "remove", "fix/login"]);
    expect([w.read("fix.txt"), w.has(path), branches(w)]).to.deep.equal(["x", false, ["main"]]);
  });

  it("lets a sandboxed agent commit in its worktree, and not write to the user's tree", async function () {
    needsProgram(this, "bwrap");
    const work = () =>
      bash(`touch ${w.cwd}/leak; touch a && git add a && git commit -qm Add`, {
        yield_time_ms: 30_000,
      });
    const w = await createWorld({ script: inOrder(work) });
    await w.ok(["wait", (await create(w, "x", "--prompt", "go")).sessionId]);
    const { unmerged, uncommitted } = await w.json(["worktree", "show", "x"]);
    expect([unmerged, uncommitted, w.has("leak")], w.results()[0]).to.deep.equal([1, [], false]);
  });

  it("finds a worktree by each form of selector, and lists the forms for a wrong one", async () => {
    const w = await createWorld();
    const { id, path } = await create(w, "a/b", "--issue", "7", "--name", "Seven");
    const other = await create(w, "a-b");
    expect(other.path).not.to.equal(path);
    for (const selector of [
      "a/b",
      "branch:a/b",
      `id:${id}`,
      `id:repo::${path}`,
      `path:${path}`,
      "name:Seven",
      "issue:7",
    ])
      expect((await w.json(["worktree", "show", selector])).path, selector).to.equal(path);
    expect((await w.json(["worktree", "show", "a/b"], { cwd: w.home })).path).to.equal(path);
    expect(await refusal(w, "show", "pr:7")).to.include("issue:NUMBER or path:PATH");
    await create(w, "again", "--issue", "7");
    expect(await refusal(w, "remove", "issue:7")).to.include("more than one");
    expect((await w.json(["worktree", "projects"])).map((each) => each.path)).to.deep.equal([
      w.cwd,
    ]);
  });

  it("keeps names that look like flags or shell syntax as data, and makes nothing for a wrong request", async () => {
    const w = await createWorld();
    expect(await refusal(w, "create", "--", "--detach")).to.include("not a valid branch name");
    expect(await refusal(w, "create", "a..b")).to.include("not a valid branch name");
    expect(await refusal(w, "create", "x", "--from=--force")).to.include("names no commit");
    expect(await refusal(w, "create", "main")).to.include("checked out already");
    expect(await refusal(w, "create", "x", "--prompt", " ")).to.include("empty");
    expect(await refusal(w, "create", "x", "-C", w.home)).to.include("not in a git repository");
    expect(await refusal(w, "remove", "main")).to.include("did not make");
    const odd = "x;$(id>ran)";
    const { path } = await create(w, odd);
    expect([branches(w), w.has("ran"), w.has(join(path, "ran"))]).to.deep.equal([
      ["main", odd],
      false,
      false,
    ]);
  });

  it("refuses to remove unmerged commits, and with --force keeps all of the work on the branch", async () => {
    const w = await createWorld();
    const { path } = await create(w, "work");
    commitIn(w, path, "a.txt", "a");
    expect(await refusal(w, "remove", "work")).to.include("unmerged work (1 commit)");
    w.write(join(path, "b.txt"), "b");
    expect((await w.json(["worktree", "remove", "work", "--force"])).keptBranch).to.equal("work");
    const again = await create(w, "work");
    expect([w.read(join(again.path, "a.txt")), w.read(join(again.path, "b.txt"))]).to.deep.equal([
      "a",
      "b",
    ]);
  });

  it("removes a squash-merged worktree, keeping its commits, but not one with later work", async () => {
    const w = await createWorld();
    const { path } = await create(w, "work");
    for (const name of ["a.txt", "b.txt"]) commitIn(w, path, name, name);
    w.git("merge", "-q", "--squash", "work");
    w.git("commit", "-qm", "Squashed");
    commitIn(w, w.cwd, "other.txt", "other");
    commitIn(w, path, "later.txt", "later");
    expect(await refusal(w, "remove", "work")).to.include("unmerged work");
    w.git("-C", path, "reset", "-q", "--hard", "HEAD~");
    expect((await w.json(["worktree", "show", "work"])).unmerged).to.equal(0);
    expect((await w.json(["worktree", "remove", "work"])).keptBranch).to.equal("work");
    expect([w.has(path), branches(w)]).to.deep.equal([false, ["main", "work"]]);
  });

  it("checks out a branch that only a remote has, and tracks it", async () => {
    const w = await createWorld();
    w.git("clone", "-q", ".", "../theirs");
    w.git("-C", "../theirs", "switch", "-qc", "fix/theirs");
    commitIn(w, "../theirs", "theirs.txt", "x");
    w.git("remote", "add", "origin", "../theirs");
    w.git("fetch", "-q");
    const { path } = await create(w, "fix/theirs");
    expect(w.has(join(path, "theirs.txt"))).to.equal(true);
    expect(w.git("-C", path, "status", "-sb")).to.include("...origin/fix/theirs");
  });

  it("removes a worktree whose folder was deleted, and keeps a branch that it did not make", async () => {
    const w = await createWorld();
    w.git("branch", "mine");
    rmSync((await create(w, "mine")).path, { recursive: true });
    await w.ok(["worktree", "remove", "mine"]);
    expect([(await w.json(["worktree", "list"])).length, branches(w)]).to.deep.equal([
      1,
      ["main", "mine"],
    ]);
  });

  it("leaves both sides as they were after a conflict, and never merges over the user's changes", async () => {
    const w = await createWorld();
    const [clash, clean] = [await create(w, "clash"), await create(w, "clean")];
    commitIn(w, clash.path, "README.md", "theirs\n");
    commitIn(w, clean.path, "new.txt", "new\n");
    commitIn(w, w.cwd, "README.md", "ours\n");
    expect(await refusal(w, "merge", "clash")).to.include("conflicts with main in README.md");
    expect([w.read("README.md"), w.git("status", "--porcelain")]).to.deep.equal(["ours\n", ""]);
    w.write("README.md", "unsaved\n");
    expect(await refusal(w, "merge", "clean")).to.include("main has uncommitted changes");
    expect(w.read("README.md")).to.equal("unsaved\n");
    w.git("checkout", "-q", "README.md");
    expect(await w.json(["worktree", "merge", "clean"])).to.deep.equal({
      into: "main",
      commits: 1,
    });
    expect(w.read("new.txt")).to.equal("new\n");
  });

  it("copies the ignored files that .worktreeinclude names, for subagents too", async () => {
    const delegate = call("subagent", { description: "d", prompt: "p", isolation: "worktree" });
    const include = Buffer.from("\uFEFF# local\r\n.env\r\nconf/\r\nloose.txt\r\n", "utf16le");
    const files = { ".gitignore": ".env\nconf/\nbuild/\n", ".worktreeinclude": include };
    const w = await createWorld({ files, script: inOrder(delegate) });
    const names = [".env", "conf/a b.json", "build/out", "loose.txt"];
    for (const name of names) w.write(name, "x");
    await create(w, "mine");
    await w.ok(["exec", "go"]);
    const [, ...made] = await w.json(["worktree", "list"]);
    expect(made).to.have.length(2);
    for (const { path } of made)
      expect(names.filter((name) => w.has(join(path, name)))).to.deep.equal([
        ".env",
        "conf/a b.json",
      ]);
  });

  it("runs a project's set-up command only as the user confirmed it", async () => {
    const files = {
      ".orca/config.toml": '[worktrees]\nsetup = "sh setup.sh"\n',
      "setup.sh": 'echo "key=$DEEPSEEK_API_KEY" > ready',
    };
    const w = await createWorld({ files });
    const isSetUp = async (...args) => w.has(join((await create(w, ...args)).path, "ready"));
    expect(await isSetUp("untrusted")).to.equal(false);
    await w.ok(["trust", "add"]);
    const { path } = await create(w, "trusted");
    expect(w.read(join(path, "ready"))).to.equal("key=\n");
    expect(await isSetUp("declined", "--no-setup")).to.equal(false);
    commitIn(w, path, "setup.sh", "touch ready2");
    const { out, err } = await w.run(["worktree", "create", "changed", "--from", "trusted"]);
    expect(w.has(join(out.trim(), "ready2"))).to.equal(false);
    expect(err).to.include("set-up command was skipped");
  });

  it("starts another agent's CLI in a terminal, with the prompt as one argument", async () => {
    const w = await createWorld();
    w.write("../bin/codex", '#!/bin/sh\nprintf "<%s>" "$PWD" "$@"; read line\n');
    chmodSync(w.path("../bin/codex"), 0o755);
    w.env.PATH = `${w.path("../bin")}:${w.env.PATH}`;
    const { path } = await create(w, "x");
    const { terminalId } = await w.json([
      "worktree",
      "launch",
      "x",
      "--agent",
      "codex",
      "--prompt=--yolo $(id)",
    ]);
    const shown = async () =>
      (await w.ok(["terminal", "read", terminalId])).includes(`<${path}><--><--yolo $(id)>`);
    await until(shown, "the agent's arguments");
    expect(await refusal(w, "remove", "x")).to.include(`orca terminal close ${terminalId}`);
  });
});
