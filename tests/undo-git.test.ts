import { rmSync } from "node:fs";
import { expect } from "chai";
import { damageIn, differences, shell, stateOf } from "./support/git-state.ts";
import { bash, call, inOrder, rejection, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;
const COLLECT = "git -c gc.reflogExpire=now -c gc.reflogExpireUnreachable=now gc -q --prune=now";
const REMOTE = "git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q";

/** A repository that the user has set up, after one turn of these commands or replies. */
async function afterTurn(setUp, replies, folder = ".") {
  const script = inOrder(...replies.map((each) => (typeof each === "string" ? bash(each) : each)));
  const w = await createWorld({ script });
  await shell(`set -e; ${setUp}`, w.cwd, w.env);
  const cwd = w.path(folder);
  const state = () => stateOf(cwd, w.env);
  const start = await state();
  const client = await w.client();
  const sessionId = await client.open({ cwd, mode: "full-auto" });
  await client.prompt(sessionId, "go");
  await client.nth("turn.completed");
  return {
    w,
    start,
    state,
    user: (commands) => shell(`set -e; ${commands}`, cwd, w.env),
    undo: () => client.request("changes/undo", { sessionId }),
    redo: () => client.request("changes/redo", { sessionId }),
    expectState: async (expected) => {
      const now = await state();
      expect(differences(now, expected)).to.deep.equal([]);
      expect(await damageIn(cwd, now, w.env)).to.equal("");
    },
  };
}

/** What the user had, and what the agent ran. The user collects garbage before the undo and the redo. */
const ROUND_TRIPS = {
  "a renamed branch and a moved folder": [
    "mkdir old; echo f > old/f",
    "git branch -M main topic; mv old new",
  ],
  "a stash whose log has expired": [
    "echo more >> README.md; git stash -q",
    "git reflog expire --expire=now --all",
  ],
  "a file that was only to be added": ["echo later > later; git add -N later", "git add later"],
  "a nested repository whose place a link to another has taken": [
    `git init -q lib; cd lib; ${commit("old")}`,
    `rm -rf lib; git init -q other; ln -s other lib; cd lib; ${commit("new")}`,
  ],
  "a folder whose place a link to itself has taken": [
    "mkdir -p docs/deep; echo f > docs/deep/f",
    "rm -rf docs; ln -s docs docs",
  ],
  "an amended commit and a moved tag": [
    `${commit("old")}; git tag -am old v1`,
    "git commit -q --amend -m new; git tag -fam new v1",
  ],
  "a SHA-256 repository that `git init` replaced": [
    `rm -rf .git; git init -qb main --object-format=sha256; ${commit("old")}`,
    `rm -rf .git; git init -qb main; ${commit("new")}; git gc -q`,
    commit("more"),
  ],
  "a SHA-256 repository that an empty one replaced": [
    `rm -rf .git; git init -qb main --object-format=sha256; ${commit("old")}`,
    "rm -rf .git; git init -qb main",
  ],
};

describe("undo of git's state", () => {
  for (const [what, [setUp, ...commands]] of Object.entries(ROUND_TRIPS)) {
    it(`goes there and back with ${what}`, async () => {
      const { start, state, user, undo, redo, expectState } = await afterTurn(setUp, commands);
      const end = await state();
      expect(differences(end, start)).not.to.deep.equal([]);
      for (const [move, expected] of [
        [undo, start],
        [redo, end],
        [undo, start],
      ]) {
        await user(COLLECT);
        await move();
        await expectState(expected);
      }
    });
  }

  it("saves a deleted branch without the history that stays, and never restores it without that", async () => {
    const large = "head -c 500000 /dev/urandom > large; git add large; git commit -qm large";
    const setUp = `${large}; git switch -qc spare; ${commit("own")}; git switch -q main`;
    const { w, user, undo } = await afterTurn(setUp, ["git branch -D spare"]);
    expect(await user(`find '${w.orcaHome}/snapshots' -type f -size +100k`)).to.equal("");
    await user(`git reset -q --hard HEAD~; ${COLLECT}`);
    expect((await undo()).warnings.join()).to.contain(
      "spare stays as it is, because git no longer",
    );
    expect(await user("git branch --list spare; git fsck --no-dangling")).to.equal("");
  });

  it("leaves a commit that was pushed, and says so", async () => {
    const { user, undo } = await afterTurn(REMOTE, [`${commit("mine")}; git push -q origin main`]);
    const pushed = await user("git rev-parse HEAD origin/main");
    const { warnings } = await undo();
    expect(warnings.join()).to.contain("main stays as it is, because its commits were pushed");
    expect(await user("git rev-parse HEAD origin/main")).to.equal(pushed);
    expect(await user("git status --porcelain")).to.equal(" D mine\n");
  });

  it("shows nobody's commit as undone once the user has committed on top of a pull", async () => {
    const colleague = `git clone -q ../remote ../other; cd ../other; ${commit("theirs")}; git push -q`;
    const replies = ["git pull -q origin main; echo x > scratch"];
    const { w, user, undo } = await afterTurn(`${REMOTE}; ${colleague}`, replies);
    await user(commit("users"));
    const { warnings } = await undo();
    expect(warnings.join()).to.match(/main stays as it is.*other people's commits.*theirs/);
    expect(await user("git status --porcelain")).to.equal("");
    expect(await user("git log --format=%s")).to.equal("users\ntheirs\nstart\n");
    expect(["theirs", "users", "scratch"].map(w.has)).to.deep.equal([true, true, false]);
  });

  it("keeps a stash that the user has made since", async () => {
    const stash = (name) => `echo ${name} > ${name}; git stash push -qum ${name}`;
    const replies = [`git stash drop -q; ${stash("agents")}`];
    const { w, user, undo, redo } = await afterTurn(stash("old"), replies);
    const list = () => user("git stash list --format=%s");
    await user(`${stash("new")}; ${COLLECT}`);
    await undo();
    expect(await list()).to.equal("On main: new\nOn main: old\n");
    await redo();
    expect(await list()).to.equal("On main: new\nOn main: agents\n");
    await undo();
    await user("git stash pop -q; git stash pop -q");
    expect(["old", "new"].map((name) => w.read(name))).to.deep.equal(["old\n", "new\n"]);
  });

  it("works in a linked worktree, and leaves the main checkout alone", async () => {
    const setUp = "git branch spare; git worktree add -qb side ../linked";
    const replies = [`${commit("mine")}; git branch -D spare; git switch -qc other`];
    const { w, user, undo, redo } = await afterTurn(setUp, replies, "../linked");
    await shell(`${commit("users")}; ${COLLECT}`, w.cwd, w.env);
    const branches = () => user("git branch --format='%(HEAD)%(refname:short) %(subject)'");
    await undo();
    expect(await branches()).to.equal(" main users\n*side start\n spare start\n");
    expect((await user("git status --porcelain")) + w.git("status", "--porcelain")).to.equal("");
    await user(COLLECT);
    await redo();
    expect(await branches()).to.equal(" main users\n*other mine\n side mine\n");
    expect(await user("git status --porcelain; git fsck --no-dangling")).to.equal("");
  });

  it("brings back a branch that a subagent deleted from its own worktree", async () => {
    const setUp = `git switch -qc spare; ${commit("only-here")}; git switch -q main`;
    const delegate = call("subagent", { description: "d", prompt: "p", isolation: "worktree" });
    const { user, undo } = await afterTurn(setUp, [delegate, "git branch -D spare", say("gone")]);
    expect(await user(`${COLLECT}; git branch --list spare`)).to.equal("");
    await undo();
    expect(await user("git show spare:only-here")).to.equal("only-here\n");
  });

  it("changes nothing while git holds a lock, and names it", async () => {
    const { w, start, state, undo, expectState } = await afterTurn("true", [commit("mine")]);
    const end = await state();
    for (const lock of [".git/index.lock", ".git/refs/heads/main.lock"]) {
      w.write(lock, "");
      expect((await rejection(undo())).message).to.contain(`delete ${w.path(lock)}`);
      rmSync(w.path(lock));
      await expectState(end);
    }
    await undo();
    await expectState(start);
  });
});

describe("undo of a turn that tampered with git's files", () => {
  it("writes nothing where a packed ref's name points out of the repository", async () => {
    const line = `${"1".repeat(40)} refs/../../../escaped`;
    const script = inOrder(bash("sh clear.sh"));
    const w = await createWorld({
      script,
      files: { "clear.sh": "touch made; : > .git/packed-refs" },
    });
    w.write(".git/packed-refs", `${line}\n`);
    await w.ok(["exec", "go"]);
    expect(await w.json(["undo"])).to.deep.include({
      warnings: [],
      files: [{ path: "made", action: "removed" }],
    });
    expect(w.has("../escaped")).to.equal(false);
  });
});
