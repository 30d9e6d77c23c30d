// Git in a repository with hidden files: under bubblewrap, and where they can be seen and not opened.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { findProgram } from "../daemon/src/base/find-program.ts";
import { gitScript } from "../daemon/src/features/safety/permissions/denied/git-script.ts";
import { afterTest } from "./support/cleanup.ts";
import { needsProgram } from "./support/processes.ts";
import { rule } from "./support/rules.ts";
import { bash, inOrder, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const realGit = findProgram("git", process.env.PATH);
const ODD = "it's [é] *.txt";
const hidden = ["private", "clean.txt", "dirty.txt", "untracked.txt", ODD];

/** `other` differs in a readable file, and `theirs` and `adds` in hidden ones too. */
const SET_UP = `
mkdir -p private/deep src; echo code >src/a; echo README >README.md
for name in private/clean private/deep/dirty clean.txt dirty.txt "${ODD}"; do echo one >"$name"; done
git add -A; git commit -qm files
git checkout -qb other; echo other >src/b; git add -A; git commit -qm other
git checkout -qb theirs main; echo two >clean.txt; echo theirs >src/a; git commit -qam theirs
git checkout -qb adds main; echo new >private/added; git add -A; git commit -qm adds
git checkout -q main; git remote add origin .
git config alias.ci commit; git config alias.co checkout
mkdir -p ~/.config/git; echo '*.mine' >~/.config/git/ignore; touch a.mine
for name in private/deep/dirty dirty.txt private/untracked untracked.txt; do echo mine >>$name; done`;

const USERS_VIEW = `git status --porcelain; git ls-files -v | cut -c1 | sort -u; ls .git | grep lock
git ls-tree -r HEAD private clean.txt dirty.txt; cat private/clean private/deep/dirty clean.txt *dirty.txt untracked.txt`;

const refused =
  /would have to change (clean.txt|private\/added), which is hidden.*\n1\nmain\ncode$/;
const tryTo = (move) => `${move}; echo $?; git branch --show-current; cat src/a`;
const steps: [string, string | RegExp][] = [
  [
    "git status --short; git diff; git diff HEAD; git ls-files -mdo --exclude-standard; echo end",
    "end",
  ],
  ["echo 1 >>README.md; git commit -qam a; git show --format= --name-status", "M\tREADME.md"],
  [
    'echo 2 >n; git add -A && git ci -qm "it\'s b"; git show --format=%s --name-status',
    "it's b\n\nA\tn",
  ],
  [
    'echo 3 >>n; cd src; git -C .. -c a.b="x \'y" add . && git commit -qF - <<EOF\nc\nEOF\ngit log -1 --format=%s',
    "c",
  ],
  [
    "echo 4 >>n; touch u; git stash -qu; git status -s; git stash pop -q; git status -s",
    "M n\n?? u",
  ],
  ["git checkout -q . && git clean -fdq && git status -s && git clean -ndx", "Would remove a.mine"],
  ["echo 5 >>n; git add n; git reset -q --hard && git status -s; echo $?", "0"],
  [
    "git switch -q other && cat src/b && git checkout -q - && git merge -q other -m m >/dev/null; ls src",
    "other\na\nb",
  ],
  [
    "git checkout -q theirs -- src/a && cat src/a && git restore -SW . && cat src/a",
    "theirs\ncode",
  ],
  ["git rebase -qf HEAD~1 && git status -s; echo $?", "0"],
  [
    "d=$(mktemp -d); git init -q $d; cd $d; touch clean.txt; git add -A; git status -s; rm -rf $d",
    "A  clean.txt",
  ],
  ...[
    "git checkout -q theirs",
    "git co -qb new adds",
    "git switch -q adds",
    "git merge theirs -m m",
    "git pull --no-rebase origin theirs",
    "git checkout theirs -- .",
    "git restore -SW --source=theirs .",
    "git rebase theirs",
    "git cherry-pick theirs",
    "git reset --hard adds",
  ].map((move): [string, RegExp] => [tryTo(move), refused]),
];

function expectOutputs(outputs: string[]) {
  for (const [at, [script, wanted]] of steps.entries()) {
    if (typeof wanted === "string") expect(outputs[at].trim(), script).to.equal(wanted);
    else expect(outputs[at].trim(), script).to.match(wanted);
  }
}

describe("git beside files that cannot be opened", () => {
  // Root opens a file whatever its mode.
  const identity = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

  function repository() {
    const root = mkdtempSync(join(tmpdir(), "orca-hidden-"));
    const cwd = join(root, "the repo");
    const run = (script, PATH = process.env.PATH, folder = cwd) =>
      spawnSync("sh", ["-c", `exec 2>&1; ${script}`], {
        cwd: folder,
        env: { HOME: root, PATH },
        encoding: "utf8",
        ...identity,
      }).stdout;
    const open = () => run("chmod -R u+rw .");
    afterTest(() => (open(), rmSync(root, { recursive: true })));
    writeFileSync(join(root, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n");
    const paths = hidden.map((name) => join(cwd, name));
    writeFileSync(join(root, "git"), gitScript(realGit, paths), { mode: 0o755 });
    if (identity.uid) execFileSync("chown", ["-R", `${identity.uid}`, root]);
    run(`git init -qb main 'the repo'; cd 'the repo'; ${SET_UP}`, undefined, root);
    const close = () => run("chmod 0 *.txt; find private -type f -exec chmod 0 {} +");
    const inside = (script) => run(script, `${root}:${process.env.PATH}`);
    return { run, open, close, inside };
  }

  it("works as if they were unchanged, and refuses a move that would change one", () => {
    const { run, open, close, inside } = repository();
    const before = run(USERS_VIEW);
    close();
    expectOutputs(steps.map(([script]) => inside(script)));
    open();
    expect(run(USERS_VIEW)).to.equal(before);
  });

  it("keeps the user's own flags, and what they staged before and meanwhile", () => {
    const { run, close, inside } = repository();
    run(`git update-index --skip-worktree clean.txt; git add dirty.txt; touch late
      printf '#!/bin/sh\\nunset GIT_INDEX_FILE; git add late' >.git/hooks/post-commit; chmod +x .git/hooks/post-commit`);
    close();
    expect(
      inside("git stash; git reset --hard").match(/would have to change dirty/g),
    ).to.have.length(2);
    inside("echo 1 >>README.md; git commit -qm a README.md");
    expect(run("git diff --cached --name-only; git ls-files -v | grep ^S")).to.equal(
      "dirty.txt\nlate\nS clean.txt\n",
    );
  });
});

describe("git beside files that bubblewrap hides", () => {
  before(function () {
    needsProgram(this, "bwrap");
  });

  async function worldOf(scripts) {
    const config = `[sandbox]\nhidden = ${JSON.stringify(hidden.slice(1))}\n${rule("deny", "read_file", "private/**")}`;
    // From a file, so that no command asks.
    const calls = scripts.map((_, at) => bash(`sh ~/step${at}`));
    const world = await createWorld({ config, script: inOrder(...calls) });
    for (const [at, script] of scripts.entries()) world.write(`../home/step${at}`, script);
    const run = (script, cwd = world.cwd) =>
      execFileSync("sh", ["-c", script], { cwd, env: world.env, encoding: "utf8" });
    run(SET_UP);
    return { world, run };
  }

  it("works as if they were unchanged, and refuses a move that would change one", async () => {
    const { world, run } = await worldOf(steps.map(([script]) => script));
    const before = run(USERS_VIEW);
    await world.ok(["exec", "work"]);
    expectOutputs(world.results());
    expect(run(USERS_VIEW)).to.equal(before);
  });

  it("commits in a linked worktree, and undo takes the commit back", async () => {
    const { world, run } = await worldOf(["echo 1 >>README.md; git add -A; git commit -qm a"]);
    const cwd = world.path("../linked");
    run("git worktree add -q ../linked; echo mine >>../linked/private/clean");
    const state = () =>
      run("git show --format=%s --name-status; git status -s; git ls-files -v", cwd);
    const before = state();
    await world.ok(["exec", "work"], { cwd });
    expect(state()).to.match(/^a\n\nM\tREADME.md\n M private\/clean\n(H .*\n)+$/);
    await world.ok(["undo"], { cwd });
    expect(state()).to.equal(before);
  });

  it("fails a git that is started by its path, rather than commit a deletion", async () => {
    const { world, run } = await worldOf([`echo 1 >>README.md; ${realGit} commit -qam a`]);
    run("git rm -qf *dirty.txt clean.txt it*; git commit -qm 'only a folder'");
    await world.ok(["exec", "work"]);
    expect(world.results()[0]).to.include("private/clean");
    expect(run("git log -1 --format=%s; git diff --cached")).to.equal("only a folder\n");
  });

  it("leaves nothing for the user's git to see when all dies in mid-commit", async () => {
    const { world, run } = await worldOf([
      "GIT_EDITOR='touch a.began.mine; sleep 60 #' git commit -a --allow-empty",
    ]);
    const before = run(USERS_VIEW);
    const running = world.run(["exec", "work"]);
    await until(() => world.has("a.began.mine"), "the editor");
    expect(run(USERS_VIEW)).to.equal(before);
    world.reboot();
    await running;
    expect(run(USERS_VIEW)).to.equal(before);
  });
});
