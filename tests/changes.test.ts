import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { after, again, edit, paused, refusal, text, write } from "./support/changes.ts";
import { bash, call, inOrder, lastTaskId, rejection, say, until } from "./support/script.ts";
import { treeOf } from "./support/tree.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("recording what commands change", () => {
  it("takes no snapshot for a command that plainly only reads", async () => {
    const script = inOrder(
      bash("touch x"),
      () => (w.write("a", "MARK"), bash("cat a; git status")),
    );
    const w = await createWorld({ script });
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.results().at(-1)).to.contain("MARK");
    expect(JSON.stringify(treeOf(join(w.orcaHome, "mirrors"))))
      .to.contain("sample")
      .and.not.contain("MARK");
  });

  it("covers a command across a crash of the daemon", async () => {
    const script = inOrder(
      bash(`echo early > README.md; ${paused("touch late")}`, { yield_time_ms: 60_000 }),
    );
    const w = await createWorld({ script });
    const id = (await w.ok(["exec", "--yolo", "--detach", "go"])).trim();
    await until(() => w.has("../started"), "the command");
    await w.killDaemon();
    w.write("../go", "");
    await w.ok(["wait", id]);
    await w.ok(["undo"]);
    expect([w.read("README.md"), w.has("late")]).to.deep.equal(["sample\n", false]);
  });

  it("covers a write across a crash of the daemon", async () => {
    const config = `[[hooks]]\nevent = "post_tool_use"\ncommand = "${paused("true")}"`;
    const w = await createWorld({ config, script: inOrder(write("README.md", "new")) });
    const id = (await w.ok(["exec", "--yolo", "--detach", "rewrite @README.md"])).trim();
    await until(() => w.has("../started"), "the hook that follows the write");
    await w.killDaemon();
    w.write("../go", "");
    await w.ok(["wait", id]);
    await w.ok(["undo"]);
    expect(w.read("README.md")).to.equal("sample\n");
  });

  it("covers a command that a reboot cut off, and says that it had to guess", async () => {
    const command = bash(`touch early; ${paused("true")}`, { yield_time_ms: 60_000 });
    const w = await createWorld({ script: inOrder(write("tool.txt", "x"), command) });
    await w.ok(["exec", "--yolo", "--detach", "go"]);
    await until(() => w.has("../started"), "the command");
    w.reboot();
    expect(await refusal(w, ["undo"])).to.match(/was interrupted.*orca stop/);
    await w.ok(["stop"]);
    const { files, warnings } = await w.json(["undo"]);
    expect(files.map(({ path }) => path)).to.deep.equal(["early", "tool.txt"]);
    expect(warnings.join()).to.match(/A crash cut off.*: early$/);
  });

  it("covers what the verifier changes", async () => {
    const w = await createWorld({ script: inOrder(write("new.txt", "x")) });
    const before = treeOf(w.cwd);
    await w.ok(["exec", "--verifier", "echo formatted | tee -a new.txt README.md", "go"]);
    await w.ok(["undo"]);
    expect(treeOf(w.cwd)).to.deep.equal(before);
  });

  it("covers what an interrupted command had done, and nothing that comes later", async () => {
    const script = inOrder(
      bash(`touch early; ${paused("true")}`, { yield_time_ms: 60_000 }),
      bash("touch next"),
    );
    const w = await createWorld({ script });
    await w.ok(["exec", "--yolo", "--detach", "go"]);
    await until(() => w.has("../started"), "the command");
    await w.ok(["stop"]);
    w.write("mine", "");
    await again(w);
    expect((await w.json(["diff"])).files.map(({ path }) => path)).to.deep.equal(["early", "next"]);
  });

  it("covers a command that outlives its call and ends by itself", async () => {
    const release = (request) => {
      w.write("../go", "");
      return call("task_wait", { task_ids: [lastTaskId(request)] });
    };
    const w = await createWorld({
      script: inOrder(bash(paused("touch late"), { yield_time_ms: 50 }), release),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(await w.ok(["undo"])).to.match(/removed +late/);
  });

  it("does not count what the user writes beside a server", async () => {
    const meanwhile = () => (w.write("mine.txt", "mine"), bash("touch theirs.txt"));
    const server = bash(paused("true"), { yield_time_ms: 50 });
    const w = await createWorld({ script: inOrder(server, meanwhile) });
    await w.ok(["exec", "--yolo", "go"]);
    await w.ok(["undo"]);
    expect([w.has("mine.txt"), w.has("theirs.txt")]).to.deep.equal([true, false]);
  });

  it("keeps two sessions in one folder apart", async () => {
    const slow = inOrder(bash(paused("touch slow.txt"), { yield_time_ms: 60_000 }));
    const quick = inOrder(write("tool.txt", "x"), bash("touch shell.txt"));
    const w = await createWorld({ script: (r) => (r.said.includes("slow") ? slow : quick)(r) });
    const id = (await w.ok(["exec", "--yolo", "--detach", "slow"])).trim();
    await until(() => w.has("../started"), "the command");
    await w.ok(["exec", "--yolo", "quick"]);
    w.write("../go", "");
    await w.ok(["wait", id]);
    expect((await w.json(["undo", id])).files).to.deep.equal([
      { path: "slow.txt", action: "removed" },
    ]);
    expect([w.has("tool.txt"), w.has("shell.txt")]).to.deep.equal([true, true]);
  });

  it("gives the changes of parallel subagents to their root's turn", async () => {
    const child = (name) =>
      call("subagent", { description: name, prompt: `make ${name}` }).calls[0];
    const root = inOrder({ calls: [child("one"), child("two")] });
    const script = (request) => {
      const name = /make (one|two)/.exec(request.said.join())?.[1];
      if (!name) return root(request);
      return request.results.length > 0 ? say("made") : bash(`echo ${name} > ${name}.txt`);
    };
    const w = await createWorld({ script });
    await w.ok(["exec", "--yolo", "go"]);
    expect(await w.ok(["undo"])).to.match(/removed +one\.txt\nremoved +two\.txt/);
  });

  it("says what it does not cover in a home folder", async () => {
    const w = await createWorld({ script: inOrder(bash("echo x > notes.txt")) });
    const { err } = await w.run(["exec", "--yolo", "go"], { cwd: w.home });
    expect(err).to.contain("undo does not cover what commands do to hidden folders");
    expect(await w.ok(["undo"], { cwd: w.home })).to.equal("removed  notes.txt\n");
  });
});

describe("orca diff", () => {
  it("prints a patch that git can reverse", async () => {
    const files = { "a.txt": text("top", "end"), "crlf.txt": "a\r\nb\r\n", "last.txt": "no end" };
    const command = "sed -i 's/top/1\\n2/; /end/d' a.txt; sed -i s/b/B/ crlf.txt; echo >> last.txt";
    const w = await after([bash(`${command}; rm README.md; echo n > new.txt; chmod +x a.txt`)], {
      files,
    });
    w.write("../patch", await w.ok(["diff"]));
    w.git("apply", "--reverse", "../patch");
    expect(w.git("status", "--porcelain")).to.equal("");
  });

  it("shows the latest turn alone, or only counts", async () => {
    const w = await after([edit("top", "one"), say("ok"), edit("end", "two")]);
    await again(w);
    expect(await w.ok(["diff", "--turn"]))
      .to.contain("+two")
      .and.not.contain("+one");
    expect(await w.ok(["diff", "--stat"])).to.equal("modified  +2  -2  a.txt\n");
  });

  it("masks a secret that only a private snapshot still knows of", async () => {
    const secret = "tok_9f8e7d6c5b4a39281706";
    const w = await after([bash("mv .env copy.txt")], {
      files: { ".env": `API_TOKEN=${secret}\n` },
    });
    w.reboot();
    expect(await w.ok(["diff"]))
      .to.contain("+API_TOKEN=")
      .and.not.contain(secret);
    const [{ id }] = await w.json(["sessions", "list"]);
    expect(await w.ok(["sessions", "export", id])).not.to.contain(secret);
    for (const folder of ["snapshots", "mirrors"])
      expect(statSync(join(w.orcaHome, folder)).mode & 0o077).to.equal(0);
    await w.ok(["sessions", "delete", id]);
    expect(readdirSync(join(w.orcaHome, "snapshots"))).to.deep.equal([]);
  });
});

describe("orca rewind", () => {
  const outcomes = {
    both: { top: "one", remembers: false, told: false },
    code: { top: "one", remembers: true, told: true },
    conversation: { top: "two", remembers: false, told: true },
  };
  for (const [scope, expected] of Object.entries(outcomes)) {
    it(`returns ${scope} to just before a prompt`, async () => {
      const w = await after([edit("top", "one"), say("ok"), edit("one", "two")]);
      await again(w, "SECOND");
      const [, { messageId }] = await w.json(["rewind", "--list"]);
      await w.ok(["rewind", "--at", messageId, "--scope", scope]);
      await again(w);
      const { said } = w.steps().at(-1);
      expect({
        top: w.read("a.txt").slice(0, 3),
        remembers: said.includes("SECOND"),
        told: /source="changes">\n.*a\.txt/.test(said.join()),
      }).to.deep.equal(expected);
      expect(said).to.include("first");
    });
  }

  it("stops at a reply in the middle of a turn, and redo brings the code back", async () => {
    const w = await createWorld({ script: inOrder(write("one", "1"), write("two", "2")) });
    const [{ message_id: at }] = (await w.exec(["--yolo", "go"])).of("model.response.completed");
    await w.ok(["rewind", "--at", at]);
    expect([w.has("one"), w.has("two")]).to.deep.equal([true, false]);
    await w.ok(["redo"]);
    expect(w.has("two")).to.equal(true);
  });

  it("leaves the conversation alone when the code conflicts, or the message is unknown", async () => {
    const w = await after([edit("top", "one")]);
    const [{ messageId }] = await w.json(["rewind", "--list"]);
    w.write("a.txt", text("MINE", "end"));
    expect(await refusal(w, ["rewind", "--at", messageId])).to.contain("line 1");
    expect(await refusal(w, ["rewind", "--at", "m9999"])).to.contain('no message "m9999"');
    expect(await w.json(["rewind", "--list"])).to.have.length(1);
  });
});

describe("reviewing by file and hunk", () => {
  async function review(replies) {
    const w = await after(replies);
    const client = await w.client();
    const { id: sessionId } = await client.request("session/find", { cwd: w.cwd });
    const ask = (method, params = {}) =>
      client.request(`changes/${method}`, { sessionId, ...params });
    return { w, ask, open: async () => (await ask("diff", { of: "unreviewed" })).files };
  }

  it("keeps one hunk and reverts the other", async () => {
    const { w, ask, open } = await review([edit("top", "one"), edit("end", "two")]);
    const [{ path, hunks }] = await open();
    await ask("keep", { path, hunkId: hunks[0].id });
    expect((await open())[0].hunks.map(({ id }) => id)).to.deep.equal([hunks[1].id]);
    await ask("revert", { path, hunkId: hunks[1].id });
    expect([w.read("a.txt"), await open()]).to.deep.equal([text("one", "end"), []]);
    const stale = await rejection(ask("revert", { path, hunkId: hunks[1].id }));
    expect(stale.message).to.contain("No such hunk");

    await ask("undo");
    expect([w.read("a.txt"), await open()]).to.deep.equal([text("top", "end"), []]);
  });

  it("removes a new folder with the last of its files", async () => {
    const { w, ask } = await review([write("new/a", "1"), write("new/b", "2")]);
    await ask("revert", { path: "new/a" });
    expect(readdirSync(w.path("new"))).to.deep.equal(["b"]);
    await ask("revert", { path: "new/b" });
    expect(w.has("new")).to.equal(false);
  });

  it("lets an undo pass over a file that was reverted", async () => {
    const { w, ask } = await review([write("b", "1"), say("ok"), write("b", "2"), write("c", "3")]);
    await again(w);
    await ask("revert", { path: "b" });
    await ask("undo");
    expect([w.has("b"), w.has("c")]).to.deep.equal([false, false]);
  });
});

describe("a review in a session that has changed nothing", () => {
  async function fresh(files) {
    const w = await createWorld({ files });
    const client = await w.client();
    const sessionId = await client.open();
    return { w, review: () => client.request("subagent/review", { sessionId }) };
  }

  it("is of the uncommitted changes, staged or not, without their secrets", async () => {
    const { w, review } = await fresh({
      ".gitattributes": "crlf.txt eol=crlf\n",
      ".env": "API_TOKEN=tok_9f8e7d6c5b4a39281706\n",
      "crlf.txt": "same\r\nold\r\n",
      "gone.txt": "GONE\n",
    });
    expect((await rejection(review())).message).to.contain("no changes to review");
    w.write("README.md", "STAGED\n");
    w.git("add", "README.md");
    w.git("rm", "-q", "gone.txt", ".env");
    w.write("crlf.txt", "same\r\nnew\r\n");
    w.write("a b/\u00fc.txt", "UNTRACKED tok_9f8e7d6c5b4a39281706\n");
    await review();
    const prompt = (await until(() => w.steps()[0], "the reviewer")).said.join();
    for (const line of ["-sample", "+STAGED", "-GONE", "+UNTRACKED", " same\r\n-old"])
      expect(prompt).to.contain(line);
    expect(prompt).not.to.contain("tok_9f8e");
  });

  it("runs no filter that the repository defines", async () => {
    const { w, review } = await fresh({ ".gitattributes": "* filter=mine\n" });
    w.git("config", "filter.mine.clean", "touch ../ran; cat");
    w.write("README.md", "simple\n");
    expect((await rejection(review())).message).to.contain("has filters");
    expect(w.has("../ran")).to.equal(false);
  });
});
