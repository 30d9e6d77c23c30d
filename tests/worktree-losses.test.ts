import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const sh = (w, script, cwd = w.cwd) =>
  execFileSync("bash", ["-ec", script], { cwd, env: w.env, encoding: "utf8", stdio: "pipe" });
const create = (w, ...args) => w.json(["worktree", "create", ...args]);

async function refusal(w, ...args) {
  const { code, err } = await w.run(["worktree", ...args]);
  expect(code, err).to.equal(1);
  return err;
}

describe("a worktree that cannot be made", () => {
  const traces = (w) =>
    sh(
      w,
      "git branch; git worktree list; git config -l; find ~/.orca -path '*/worktrees/*' -o -path '*/operations/*'",
    );

  it("leaves nothing after a failed set-up or filter, but a branch that was there", async () => {
    const w = await createWorld({
      config: '[worktrees]\nsetup = "mkdir -p ro/a; chmod a-w ro; echo no network >&2; exit 4"\n',
      files: { ".gitattributes": "*.bin filter=large\n", "model.bin": "pointer" },
    });
    sh(
      w,
      "git branch older; git remote add origin .; git update-ref refs/remotes/origin/theirs HEAD",
    );
    await w.ok(["trust", "add"]);
    const before = traces(w);
    for (const branch of ["new", "older", "theirs"])
      expect(await refusal(w, "create", branch, "--prompt", "go")).to.match(
        /No worktree was made.*exit code 4\): no network/,
      );
    expect([traces(w), await w.json(["sessions", "list"])]).to.deep.equal([before, []]);

    sh(w, "git config filter.large.smudge false; git config filter.large.required true");
    const configured = traces(w);
    for (const branch of ["new", "older", "theirs"])
      expect(await refusal(w, "create", branch)).to.include("smudge filter");
    expect(await refusal(w, "create", "older/below")).to.include("'refs/heads/older' exists");
    expect(traces(w)).to.equal(configured);
  });
});

describe("merging with a git that has no `merge-tree --write-tree`", () => {
  it("merges a file that both sides changed, and names a conflict", async () => {
    const w = await createWorld({ files: { "list.txt": "1\n2\n3\n4\n5\n" } });
    const real = sh(w, "command -v git").trim();
    w.write(
      "../bin/git",
      `#!/bin/sh\ncase "$*" in *--write-tree*) exit 129;; esac\nexec ${real} "$@"\n`,
    );
    chmodSync(w.path("../bin/git"), 0o755);
    w.env.PATH = `${w.path("../bin")}:${w.env.PATH}`;
    const commit = (first, last, cwd) => {
      w.write(join(cwd, "list.txt"), `${first}\n2\n3\n4\n${last}\n`);
      sh(w, "git commit -qam edit", cwd);
    };
    commit(1, "five", (await create(w, "fits")).path);
    commit("uno", 5, (await create(w, "clash")).path);
    commit("one", 5, w.cwd);
    expect(await refusal(w, "merge", "clash")).to.include("conflicts with main in list.txt,");
    await w.ok(["worktree", "merge", "fits"]);
    expect(sh(w, "cat list.txt; git status -s; git ls-files; git log -1 --format=%s")).to.equal(
      "one\n2\n3\n4\nfive\nREADME.md\nlist.txt\nMerge branch 'fits'\n",
    );
  });
});

describe("ignored files of a worktree", () => {
  const files = {
    ".gitignore": ".env\n*.db\n*.pyc\ndeps/\nout/\nnode_modules/\n",
    ".worktreeinclude": ".env\n",
    "web/package.json": "{}",
  };

  it("are named unless it was given them, or a tool makes them again", async () => {
    const setup =
      "mkdir deps; echo made > deps/a; echo made > deps/b; head -c 2000000 /dev/zero > big.db";
    const w = await createWorld({ files, config: `[worktrees]\nsetup = "${setup}"\n` });
    sh(w, "echo PORT=1 > .env; echo seed > seed.db");
    await w.ok(["trust", "add"]);
    const { path } = await create(w, "x");
    w.write(".env", "PORT=2");
    sh(
      w,
      `cp "${w.cwd}/seed.db" .; touch deps/a
      mkdir -p web/node_modules/dep web/__pycache__ .venv/bin out/empty
      touch web/node_modules/dep/index.js web/__pycache__/a.pyc .venv/{pyvenv.cfg,bin/python}
      echo '*' > .venv/.gitignore
      cp -p .env big.db deps/b ..

      mkdir node_modules notes; echo mine | tee -a .env big.db deps/b node_modules/mine notes/{a.db,b.txt} out/{1..9}
      git init -q notes/clone`,
      path,
    );
    const err = await refusal(w, "remove", "x");
    expect(err).to.include("uncommitted work (notes/)");
    expect(err).to.include("repositories of its own (notes/clone/)");
    expect(err).to.include(
      "of its own (.env, big.db, deps/b, node_modules/mine, notes/a.db, out/1, out/2, out/3, out/…)",
    );
    sh(w, "mv ../.env ../big.db .; mv ../b deps; rm -r node_modules notes out/?", path);
    await w.ok(["worktree", "remove", "x"]);
    expect(w.has(path)).to.equal(false);
  });

  it("are compared with the main checkout's when nothing recorded the set-up", async () => {
    const w = await createWorld({ files });
    const path = join(w.orcaHome, "worktrees/repo-1/old");
    w.git("worktree", "add", "-q", path);
    sh(w, `echo A=1 | tee .env ${path}/.env; echo one > a.db; echo two > ${path}/a.db`);
    sh(w, `mkdir ${path}/out; echo 0.93 > ${path}/out/result; ln -s ${path}/out out`);
    expect(await refusal(w, "remove", "old")).to.include("of its own (a.db, out/result)");
    w.git("worktree", "lock", path);
    expect(await refusal(w, "remove", "old", "--force")).to.include("is locked");
    w.git("worktree", "unlock", path);
    await w.ok(["worktree", "remove", "old", "--force"]);
    expect([w.has(path), w.read("a.db")]).to.deep.equal([false, "one\n"]);
  });

  it("are not overwritten by a merge", async () => {
    const w = await createWorld({ files });
    sh(w, "echo theirs > a.db; git add -f a.db; git commit -qm db", (await create(w, "x")).path);
    w.write("a.db", "theirs\n");
    expect(await refusal(w, "merge", "x")).to.include("a.db");
    expect([w.read("a.db"), w.git("status", "--porcelain")]).to.deep.equal(["theirs\n", ""]);
  });
});

describe("submodules of a worktree", () => {
  async function worldWithSubmodules(update = "") {
    const w = await createWorld();
    sh(
      w,
      `git config --global protocol.file.allow always
      for name in inner lib; do
        git init -qb main ../$name; cd ../$name; echo one > f.txt; echo '*.db' > .gitignore
        git add -A; git commit -qm one
      done
      git submodule -q add "$PWD/../inner" inner; git commit -qm inner
      cd '${w.cwd}'; git submodule -q add "file://$PWD/../lib" vendor/lib; git commit -qm lib`,
    );
    sh(w, "git commit -q --allow-empty -m later", w.path("../lib"));
    const { path } = await create(w, "x");
    sh(w, `git submodule -q update --init --recursive ${update}`, path);
    return { w, path };
  }

  it("need --force only while they hold work that is nowhere else", async () => {
    const { w, path } = await worldWithSubmodules();
    const inner = join(path, "vendor/lib/inner");
    for (const [work, named, undo] of [
      ["echo two > f.txt", "work in submodules (vendor/lib/inner/f.txt)", "true"],
      ["git stash -q", "nowhere else (vendor/lib/inner)", "git stash drop"],
      ["touch new.txt", "work in submodules (vendor/lib/inner/new.txt)", "rm new.txt"],
      ["touch a.db", "of its own (vendor/lib/inner/a.db)", "rm a.db"],
      [
        "git switch -qc idea; git commit -q --allow-empty -m idea; git checkout -q @~",
        "nowhere else (vendor/lib/inner)",
        "git push -q origin idea",
      ],
      [
        "git config filter.x.clean 'touch ~/ran; cat'; echo '* filter=x' > .gitattributes; touch f.txt",
        "cannot check safely (vendor/lib/inner)",
        "git config --remove-section filter.x; rm .gitattributes",
      ],
    ]) {
      sh(w, work, inner);
      expect(await refusal(w, "remove", "x")).to.include(named);
      sh(w, undo, inner);
    }
    sh(w, "git switch -qc fix; git commit -q --allow-empty -m fix", join(path, "vendor/lib"));
    sh(w, "git submodule -q deinit -f vendor/lib", path);
    expect(await refusal(w, "remove", "x")).to.include("nowhere else (vendor/lib)");
    const clone = w.path(".git/worktrees/x/modules/vendor/lib");
    w.git("-C", "vendor/lib", "fetch", "-q", clone, "fix:fix");
    await w.ok(["worktree", "remove", "x"]);
    expect([w.has(path), w.has(join(w.home, "ran")), w.git("status", "--porcelain")]).to.deep.equal(
      [false, false, ""],
    );
  });

  it("are removed with it when they are shallow, and with --force when they hold work", async () => {
    const { w } = await worldWithSubmodules("--depth 1");
    sh(w, "git submodule -q deinit -f vendor/lib; rm -rf .git/modules");
    await w.ok(["worktree", "remove", "x"]);
    const { path } = await create(w, "y");
    sh(
      w,
      "git submodule -q update --init; cd vendor/lib; echo 2 > f.txt; git commit -qam two; touch new",
      path,
    );
    await w.ok(["worktree", "remove", "y", "--force"]);
    expect(w.has(path)).to.equal(false);
  });
});
