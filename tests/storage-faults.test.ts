import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { ErrorCode } from "#protocol";
import { openDatabase } from "../daemon/src/store/store.ts";
import { afterTest } from "./support/cleanup.ts";
import { awaitFile } from "./support/commands.ts";
import { kill, skipBecause } from "./support/processes.ts";
import { bash, expectOnlyGrowth, gate, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const PAGE = 4096;

/** A world whose Orca home is a small disk of its own. Mounting one takes root. */
async function onSmallDisk(context, options) {
  const w = await createWorld(options);
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", w.orcaHome]).status !== 0)
    skipBecause(context, "this user cannot mount a tmpfs");
  afterTest(() => {
    w.reboot();
    spawnSync("umount", ["--lazy", w.orcaHome]);
  });
  w.configure("");
  const filler = join(w.orcaHome, "filler");
  return {
    w,
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(2 ** 23))).to.throw(/ENOSPC/),
    free: () => rmSync(filler),
  };
}

/** Takes the store's write lock, so that no commit ends until the result is called. */
async function stallCommits(w) {
  const database = openDatabase(join(w.orcaHome, "store/orca.mdb"));
  const [taken, released] = [gate(), gate()];
  const held = database.transaction(() => (taken.open(), released));
  afterTest(async () => {
    released.open();
    await held;
    await database.close();
  });
  await taken;
  return released.open;
}

describe("a disk that is slower than the model", () => {
  /** Starts a run of one command, which prints "ready" only once no commit can end. */
  async function stalledRun(rest, options) {
    // A change inside the workspace would be stored before the call returns.
    const command = `touch ../began; ${awaitFile("../go")}; echo ready; ${rest}`;
    const w = await createWorld({
      script: ({ results }) =>
        results.length > 0 ? say("done") : bash(command, { yield_time_ms: 120_000, ...options }),
    });
    const run = w.ok(["exec", "--yolo", "go"]);
    await until(() => w.has("../began"), "the command");
    const { pid } = await w.json(["daemon", "status"]);
    const release = await stallCommits(w);
    w.write("../go", "");
    return { w, run, pid, release };
  }

  it("holds back from the model a result that a crash would lose", async () => {
    const { w, run, release } = await stalledRun(awaitFile("../end"), { wait_for: "ready" });
    const isWaiting = async () =>
      (await w.json(["task", "list"])).some(({ type }) => type === "command");
    await until(isWaiting, "the call to return");
    expect(w.steps()).to.have.length(1);
    w.write("../end", "");
    release();
    expect(await run).to.include("done");
  });

  it("holds back a finished command's too, which the next daemon gets from the task host", async () => {
    const { w, run, pid, release } = await stalledRun("touch ../ended");
    await until(() => w.has("../ended"), "the command's end");
    await w.json(["daemon", "status"]);
    expect(w.steps()).to.have.length(1);
    kill(pid);
    release();
    expect(await run).to.include("done");
    expect(w.steps().map(({ results }) => results)).to.deep.equal([[], ["ready"]]);
    expectOnlyGrowth(w.steps());
  });

  it("lets no command change files before its undo would survive a crash", async () => {
    // Enough files that the snapshot is still being taken when the commits stall.
    const files = Object.fromEntries(Array.from({ length: 4000 }, (_, n) => [`many/${n}`, "x"]));
    const command = `echo changed > README.md; ${awaitFile("../go")}`;
    const w = await createWorld({ files, script: inOrder(bash(command)) });
    const client = await w.client();
    const isStarted = new Promise((resolve) =>
      client.on("session/event", ({ type }) => type === "tool.call.started" && resolve()),
    );
    const sessionId = await client.open({ mode: "full-auto" });
    await client.prompt(sessionId, "go");
    await isStarted;
    const release = await stallCommits(w);
    const mirrors = join(w.orcaHome, "mirrors");
    const hasSnapshot = () =>
      w.has(mirrors) &&
      readdirSync(mirrors, { recursive: true }).some((name) => name.endsWith("tree"));
    await until(hasSnapshot, "the snapshot");
    await w.killDaemon();
    release();
    w.write("../go", "");
    await w.ok(["wait", sessionId]);
    expect(w.read("README.md")).to.equal("changed\n");
    await w.ok(["undo", sessionId]);
    expect(w.read("README.md")).to.equal("sample\n");
  });
});

describe("a full disk", () => {
  it("refuses a first start in one line, and starts once there is room", async function () {
    const { w, fill, free } = await onSmallDisk(this);
    fill();
    const { code, err } = await w.run(["exec", "hi"]);
    expect([code, err]).to.match(/^1,orca: The disk that holds \S+ is full\.[^\n]*\n$/);
    free();
    await w.ok(["exec", "hi"]);
  });

  it("acknowledges nothing that it cannot store, and carries the turn on when there is room", async function () {
    const held = gate();
    const answer = "A long answer. ".repeat(50_000);
    const script = inOrder(() => held.then(() => say(answer)));
    const { w, fill, free } = await onSmallDisk(this, { script });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    await client.nth("model.request.started");
    fill();
    held.open();
    expect((await client.nth("storage.failed")).message).to.contain("Free some disk space");
    expect((await rejection(client.prompt(sessionId, "more"))).code).to.equal(ErrorCode.storage);
    expect(client.of("model.response.completed")).to.deep.equal([]);
    expect(await w.json(["sessions", "list"])).to.have.length(1);
    expect((await w.run(["exec", "hi"])).err).to.contain("Free some disk space");

    free();
    expect((await client.nth("turn.completed")).answer).to.equal(answer);
    await w.ok(["daemon", "restart"]);
    expect(await w.ok(["wait", sessionId])).to.equal(`${answer}\n`);
  });

  it("loses no stored session when the daemon dies meanwhile", async function () {
    const { w, fill, free } = await onSmallDisk(this);
    await w.ok(["exec", "KEPT"]);
    w.reboot();
    fill();
    expect((await w.run(["exec", "hi"])).err).to.match(/is full|Free some disk space/);
    free();
    expect(await w.ok(["sessions", "list"])).to.contain("KEPT");
  });
});

describe("a damaged store", () => {
  const damages = {
    "cut in half": (bytes) => bytes.subarray(0, bytes.length / 2),
    emptied: (bytes) => bytes.subarray(0, 0),
    "overwritten at its head": (bytes) => bytes.fill(0xab, 0, 2 * PAGE),
  };

  async function withSessions(damage) {
    const w = await createWorld({
      script: (request) => say(`${/TOPC\d/.exec(request.text)?.[0]} `.repeat(5000)),
    });
    const client = await w.client();
    for (let n = 1; n <= 6; n++) {
      await client.prompt(await client.open(), `TOPC${n}`);
      await client.nth("turn.completed", n);
    }
    await w.ok(["daemon", "stop"]);
    const folder = join(w.orcaHome, "store");
    const damaged = damage(readFileSync(join(folder, "orca.mdb")));
    writeFileSync(join(folder, "orca.mdb"), damaged);
    const { code, err } = await w.run(["exec", "hi"]);
    const kept = readdirSync(folder).filter((name) => /^damaged-.*mdb$/.test(name));
    expect([code, kept.length], err).to.deep.equal([0, 1]);
    expect(err).to.contain("store was damaged").and.contain(kept[0]);
    expect(readFileSync(join(folder, kept[0])).equals(damaged)).to.equal(true);
    return w;
  }

  for (const [how, damage] of Object.entries(damages)) {
    it(`is set aside whole when it was ${how}, and work goes on`, () => withSessions(damage));
  }

  it("gives up only the damaged part of one session, and every session resumes", async () => {
    const w = await withSessions((bytes) => {
      const text = "TOPC3 ".repeat(100);
      for (let at; (at = bytes.indexOf(text)) >= 0;) bytes.fill(0, at, at + text.length);
      return bytes;
    });
    const sessions = await w.json(["sessions", "list"]);
    expect(sessions).to.have.length(7);
    for (const { id, title } of sessions.slice(1)) {
      await w.ok(["exec", "resume", id, "go on"]);
      const replies = w
        .steps()
        .at(-1)
        .body.messages.filter(({ role }) => role === "assistant");
      expect(replies.length, title).to.equal(title === "TOPC3" ? 0 : 1);
    }
  });
});
