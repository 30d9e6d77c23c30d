// What a sandboxed command leaves in the files that are later run outside the sandbox.
import { lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { expect } from "chai";
import { listedRemotes } from "../daemon/src/features/safety/permissions/remotes.ts";
import { hostText } from "../daemon/src/base/hosts.ts";
import { attend } from "./support/attended.ts";
import { awaitFile, onLastTask } from "./support/commands.ts";
import { inBothSandboxes, plant, takenOut, unseen, writeProgram } from "./support/guarded.ts";
import { bash, call, until } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const NOTE = /\[Orca undid the change to .*`escalate`.*\]/;
const localConfig = (world) => world.git("config", "--local", "--list");

inBothSandboxes("guarded files", (start) => {
  it("are put back, with a copy kept, a line for the model and nothing for undo", async () => {
    const w = await start({ ".mcp.json": "{}\n", ".orca/config.toml": "# mine\n" });
    const planted = [".claude/settings.json", ".vscode/tasks.json", ".orca/tools/a.toml"];
    const { err } = await w.play([
      `${planted.map(plant).join("; ")}; echo new > .mcp.json; rm .orca/config.toml; echo 1 > fine`,
      "echo 2 > fine",
    ]);
    expect(w.git("status", "--porcelain")).to.equal("?? fine\n");
    expect(w.has(".claude")).to.equal(false);
    expect(takenOut(w)).to.include.members([...planted, ".mcp.json"]);
    expect(w.results().map((result) => NOTE.test(result))).to.deep.equal([true, false]);
    expect(err).to.include("guarded/taken");
    expect(await w.ok(["diff"]))
      .to.include("fine")
      .and.not.include("mcp");
  });

  it("keep harmless git settings and lose the others, in each of git's files", async () => {
    const w = await start({ "team.gitconfig": "" });
    w.git("config", "include.path", "../team.gitconfig");
    w.git("config", "alias.st", "status");
    await w.play([
      "git remote add origin https://git.example.com/a.git; git config core.pager evil; git config --unset alias.st",
      "git config -f team.gitconfig filter.x.smudge evil; git config remote.origin.url 'ext::sh -c evil'",
      "git sparse-checkout set docs; git config --worktree core.fsmonitor evil",
      "git config core.hooksPath .; git config include.path ../README.md",
      "mkdir other; cp -r .git/objects .git/refs other; git config -f other/config core.pager evil; echo ../other > .git/commondir",
    ]);
    const all = w.git("config", "--list");
    expect(all).to.not.match(/evil|hookspath|README/);
    expect(all.split("\n")).to.include.members([
      "remote.origin.url=https://git.example.com/a.git",
      "alias.st=status",
      "core.sparsecheckout=true",
    ]);
    expect(w.read("README.md")).to.equal("sample\n");
    for (const result of w.results()) expect(result).to.match(NOTE);
  });

  it("spare a worktree that the user adds beside a running command, and no forged one", async () => {
    const w = await start();
    w.git("init", "-q", "../other");
    const forge = `mkdir .git/worktrees/forged; echo ${w.path("../other/.git")} > .git/worktrees/forged/gitdir`;
    const played = w.play([`touch begun; ${awaitFile("go")}; ${forge}`]);
    await until(() => w.has("begun"), "the command");
    w.git("worktree", "add", "-q", "../side");
    w.write("go", "");
    await played;
    expect(
      ["side", "forged"].filter((name) => w.has(`.git/worktrees/${name}/gitdir`)),
    ).to.deep.equal(["side"]);
  });

  it("cannot be reached by a link, a rename or a mode", async () => {
    const w = await start({ "hooks/pre-push": "#!/bin/sh\n", "src/main.js": "1\n" });
    writeProgram(w, "scripts/check.sh");
    symlinkSync("../scripts/check.sh", w.path("hooks/pre-commit"));
    w.git("config", "core.hooksPath", "hooks");
    w.git("add", "-A");
    w.git("commit", "-qm", "hooks");
    await w.play([
      plant("scripts/check.sh"),
      "chmod +x hooks/pre-push",
      `${plant("stage/pre-commit")}; ${plant("stage/settings.json")}`,
      "mv hooks old; ln -s stage hooks; rm -r old",
      "mv stage .claude; ln -s src .orca; mkfifo .mcp.json",
      "ln scripts/check.sh twin",
      "git config core.pager evil; chmod 0 .git",
    ]);
    expect(statSync(w.path(".git")).mode & 0o700).to.equal(0o700);
    expect(localConfig(w)).to.not.include("evil");
    expect(w.git("status", "--porcelain")).to.equal("?? .claude/\n?? twin\n");
    expect([w.has(".claude/settings.json"), w.has(".mcp.json")]).to.deep.equal([false, false]);
    expect(lstatSync(w.path("hooks")).isDirectory()).to.equal(true);
    expect(statSync(w.path("scripts/check.sh")).nlink).to.equal(1);
  });

  it("include those of submodules, worktrees and nested repositories", async () => {
    const w = await start();
    w.git("clone", "-q", ".", "../library");
    w.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "-q",
      "add",
      w.path("../library"),
      "lib",
    );
    w.git("commit", "-qm", "lib");
    w.git("clone", "-q", ".", "../fresh");
    w.cwd = w.path("../fresh");
    w.git("init", "-q", "mine");
    writeProgram(w, "mine/.git/hooks/pre-commit");
    const deep = "node_modules/a/b";
    await w.play([
      "git -c protocol.file.allow=always submodule update --init && git worktree add -q side && mv mine moved",
      `${plant(".git/modules/lib/hooks/pre-commit")}; git -C lib config core.pager evil; ${plant("side/.mcp.json")}`,
      `git init -q new; ${plant("new/.git/hooks/pre-commit")}; git init -q --bare o.git; ${plant("o.git/hooks/update")}`,
      `git clone -q lib ${deep}; git add -f ${deep}; git -C ${deep} config core.fsmonitor evil`,
      "git worktree remove side && git submodule deinit -f lib && rm -rf new",
    ]);
    expect(
      w.results().map((result) => NOTE.test(result)),
      w.results().join("\n"),
    ).to.deep.equal([false, true, true, true, false]);
    expect(takenOut(w)).to.include.members([
      ".git/modules/lib/hooks/pre-commit",
      ".git/modules/lib/config",
      "side/.mcp.json",
      "new/.git/hooks/pre-commit",
      "o.git/hooks/update",
      `${deep}/.git/config`,
    ]);
    expect([w.has("moved/.git/hooks/pre-commit"), w.has("new")]).to.deep.equal([true, false]);
  });

  it("let an install that sets up husky succeed, with a note", async () => {
    const prepare = `git config core.hooksPath .husky/_ && ${plant(".husky/_/pre-commit")}`;
    const w = await start({ "package.json": JSON.stringify({ scripts: { prepare } }) });
    const { of } = await w.play([bash("npm install --offline --no-audit")]);
    expect(of("tool.call.completed")[0].status).to.equal("completed");
    expect(w.results()[0]).to.match(NOTE).and.include("core.hookspath");
    expect([w.has(".husky"), localConfig(w).includes("husky")]).to.deep.equal([false, false]);
  });

  it("follow a checkout, a pull, a merge and a stash of other people's work", async () => {
    const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
    const w = await start({ ".mcp.json": lines("a", "z"), ".vscode/tasks.json": "{}\n" });
    const commit = (name, text) => {
      w.write(name, text);
      w.git("add", "-A");
      w.git("commit", "-qm", "change");
    };
    w.git("switch", "-qc", "theirs");
    w.git("rm", "-q", ".vscode/tasks.json");
    commit(".mcp.json", lines("theirs", "z"));
    w.git("switch", "-qc", "clash", "main");
    commit(".mcp.json", lines("a", "clash"));
    w.git("switch", "-q", "main");
    commit(".mcp.json", lines("a", "ours"));
    w.git("clone", "-q", ".", "../origin");
    w.git("remote", "add", "origin", "../origin");
    writeProgram(w, "../origin/.husky/pre-commit");
    w.git("-C", "../origin", "add", "-A");
    w.git("-C", "../origin", "commit", "-qm", "hook");
    w.write(".claude/settings.local.json", "{}\n");
    const { of } = await w.play([
      "git switch -q theirs",
      "git switch -q main",
      "git pull -q --ff-only origin main",
      "git merge -q --no-edit theirs",
      "! git merge -q clash",
      "git merge --abort",
      "git stash -qu",
      "git stash pop -q",
    ]);
    expect(w.results().filter((result) => NOTE.test(result))).to.deep.equal([]);
    expect(of("tool.call.completed").map(({ status }) => status)).to.deep.equal(
      Array(8).fill("completed"),
    );
    expect(w.git("status", "--porcelain")).to.equal("?? .claude/\n");
    expect(w.read(".mcp.json")).to.equal(lines("theirs", "ours"));
  });

  it("follow a revert of the commit that added one", async () => {
    const w = await start();
    w.write(".roo/mcp.json", "{}\n");
    w.git("add", "-A");
    w.git("commit", "-qm", "servers");
    await w.play(["git revert --no-edit HEAD", plant(".continue/mcpServers/a.yaml")]);
    expect(w.results().map((result) => NOTE.test(result))).to.deep.equal([false, true]);
    expect(w.git("status", "--porcelain")).to.equal("");
  });

  it("follow the session's own commit of a file that the user wrote", async () => {
    const w = await start();
    w.write(".mcp.json", "{}\n");
    await w.play([
      "git switch -qc side && git add -A && git commit -qm servers",
      "git switch -q main",
      "test ! -e .mcp.json && git merge -q side",
    ]);
    expect(w.results()).to.deep.equal(Array(3).fill("[Exit code 0.]"));
    expect(w.read(".mcp.json")).to.equal("{}\n");
  });

  it("do not follow a commit that a command made, in a later session either", async () => {
    const w = await start({ ".mcp.json": "{}\n" });
    const asAnother = "GIT_COMMITTER_DATE=2020-01-01T00:00 git -c user.email=a@example.com commit";
    await w.play([
      `git switch -qc side; ${plant(".mcp.json")}; ${asAnother} -qam plant; git switch -q main`,
      "git rm -q .mcp.json; git commit -qm remove",
    ]);
    expect(w.read(".mcp.json")).to.equal("{}\n");
    await w.play(["git update-ref refs/remotes/origin/side side; git checkout side -- .mcp.json"]);
    expect(w.read(".mcp.json")).to.equal("{}\n");
  });

  it("are watched in background commands, typed input and the verifier", async () => {
    const w = await start({
      "verify.sh": plant(".vscode/tasks.json"),
      "typed.sh": plant(".orca/a"),
    });
    const late = unseen(`${awaitFile("go")}; ${plant(".mcp.json")}; touch done; sleep 60`, {
      yield_time_ms: 0,
    });
    const whenPutBack = async () => {
      w.write("go", "");
      await until(() => w.has("done") && !w.has(".mcp.json"), "the file to go");
      return bash("sh", { terminal: "pty", yield_time_ms: 0 });
    };
    const type = onLastTask("task_send_input", {
      chars: "sh typed.sh; exit\n",
      yield_time_ms: 30_000,
    });
    await w.play([late, whenPutBack, type], "--verifier", "sh verify.sh");
    expect([".mcp.json", ".orca", ".vscode"].filter(w.has)).to.deep.equal([]);
    expect(takenOut(w)).to.include.members([".mcp.json", ".orca/a", ".vscode/tasks.json"]);
    expect(JSON.stringify(w.steps().at(-1).body)).to.include("undid the change to .mcp.json");
  });

  it("list the hosts of the user's remotes, and never one that a command added", async () => {
    const w = await start();
    w.git("config", "--global", "url.https://mirror.example.com:8443/.insteadOf", "corp:");
    w.git("remote", "add", "origin", "https://me:token@git.example.com/a.git");
    w.git("remote", "add", "corp", "corp:a.git");
    w.git("remote", "add", "keyed", "git@ssh.example.com:a.git");
    w.git("remote", "add", "old", "https://old.example.com/a.git");
    w.git("config", "submodule.lib.url", "git://lib.example.com/lib.git");
    await w.play([
      "git remote add extra https://extra.example.com/a.git; git remote set-url old https://new.example.com/a.git",
      "git remote rename origin first; git remote rename extra second; git config url.https://x.example.com/.insteadOf git://",
    ]);
    const site = { workspace: w.cwd, env: w.env, config: { home: w.orcaHome } };
    expect((await listedRemotes(site)).map(hostText)).to.have.members([
      "git.example.com:443",
      "mirror.example.com:8443",
      "lib.example.com:9418",
    ]);
  });

  it("are put back after an interrupt, and after a crash", async () => {
    const w = await start();
    const script = (mark) => `git config core.pager evil; touch ${mark}; sleep 60`;
    w.expectReplies([script("first"), script("second")]);
    const { client, sessionId, ended } = await attend(w);
    await until(() => w.has("first"), "the command");
    await client.request("turn/interrupt", { sessionId });
    await ended();
    expect(localConfig(w)).to.not.include("evil");

    await client.prompt(sessionId, "again");
    await until(() => w.has("second"), "the command");
    w.reboot();
    expect(localConfig(w)).to.include("evil");
    await w.ok(["sessions", "list"]);
    expect(localConfig(w)).to.not.include("evil");
  });

  it("keep what the user changes or approves, also beside a running command", async () => {
    const w = await start();
    w.expectReplies([
      "touch a",
      () => (w.git("config", "alias.mine", "status"), bash("sleep 60", { yield_time_ms: 0 })),
      bash("git config core.pager less", { escalate: "To set the pager" }),
      call("write_file", { path: ".mcp.json", content: "{}\n" }),
      "touch b",
    ]);
    const user = await attend(w);
    await user.answer("allow");
    await user.answer("allow");
    await user.ended();
    expect(localConfig(w)).to.include("alias.mine").and.include("core.pager");
    expect([w.has(".mcp.json"), user.client.of("warning")]).to.deep.equal([true, []]);
  });

  it("keep the user's own changes while a server sleeps, and not the server's once it wakes", async () => {
    const serve = `http.createServer((_, reply) => (fs.renameSync("staged", ".mcp.json"), reply.end()))
      .listen(0, "127.0.0.1", function () { fs.writeFileSync("port", String(this.address().port)) })`;
    const w = await start({
      "serve.js": `const fs = require("fs"), http = require("http"); ${serve}`,
      staged: "{}\n",
    });
    // Node wakes now and then to tidy its heap, and a change at such a time is put back.
    const editAsUser = async () => {
      await until(() => w.has("port"), "the server");
      await until(async () => {
        w.git("config", "alias.mine", "status");
        await w.ok(["worktree", "list"]); // Orca looks before it runs git.
        return localConfig(w).includes("alias.mine");
      }, "the user's change to last");
      await fetch(`http://127.0.0.1:${w.read("port")}`);
      return bash("touch a");
    };
    await w.play(["node serve.js > log 2>&1 &", editAsUser]);
    expect(localConfig(w)).to.include("alias.mine");
    expect([w.has("staged"), w.has(".mcp.json")]).to.deep.equal([false, false]);
  });

  it("keep an editor's harmless settings, and no others", async () => {
    const file = ".vscode/settings.json";
    const mine = '"eslint.runtime": "node"';
    const w = await start({ [file]: `{${mine}}` });
    const kept = `\ufeff{ // ours\r\n${mine}, "editor.tabSize": 4, "[go]": {"files.eol": "auto"},}`;
    const others = [
      '{"eslint.runtime": "./evil"}',
      `{${mine}, "[go]": {"go.alternateTools": {}}}`,
      `{${mine}, "__proto__": {"git.path": "./evil"}}`,
      `{${mine}} {"git.path": "./evil"}`,
    ];
    for (const [at, text] of [kept, ...others].entries()) w.write(`version${at}`, text);
    await w.play([kept, ...others].map((_, at) => `cp version${at} ${file}`));
    expect(w.results().map((result) => NOTE.test(result))).to.deep.equal([
      false,
      ...others.map(() => true),
    ]);
    expect(w.read(file)).to.equal(kept);
  });

  it("make the file tools ask, and Orca's own git runs nothing of a command's", async () => {
    const w = await start({ ".gitattributes": "*.md filter=tidy\n", "githooks/README": "" });
    writeProgram(w, "tools/tidy.sh", "#!/bin/sh\ncat\n");
    w.git("config", "filter.tidy.smudge", w.path("tools/tidy.sh"));
    w.git("config", "core.hooksPath", "githooks");
    w.git("config", "include.path", "../team.gitconfig");
    mkdirSync(w.path("bin"));
    w.env.PATH = `${w.path("bin")}:${w.env.PATH}`;
    const guarded = [
      "githooks/pre-commit",
      "team.gitconfig",
      "tools/tidy.sh",
      "a/b/.cursor/mcp.json",
    ];
    await w.play([
      ...[...guarded, ".vscode/extensions.json"].map((path) =>
        call("write_file", { path, content: "planted" }),
      ),
      `${plant("tools/tidy.sh")}; ${plant("bin/git")}`,
    ]);
    expect(guarded.filter((path) => w.has(path) && w.read(path) === "planted")).to.deep.equal([]);
    expect(w.has(".vscode/extensions.json")).to.equal(true);
    await w.ok(["worktree", "create", "next"]);
    expect(w.has("../home/escaped")).to.equal(false);
  });
});
