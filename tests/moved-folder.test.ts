import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { thaw } from "./store-formats/thaw.ts";
import { openScreen } from "./support/screen.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const FIRST_TURN = [bash("rm README.md; echo made > made.txt"), say("FIRST-ANSWER")];

/** A world whose one session has removed README.md and made made.txt. */
async function afterTurn({ later = [], ...options } = {}) {
  const w = await createWorld({ script: inOrder(...FIRST_TURN, ...later), ...options });
  return { w, id: (await w.exec(["one"])).end.session_id };
}

function move(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
  return to;
}

const foldersOf = async (w, cwd = w.home) =>
  (await w.json(["sessions", "list"], { cwd })).map((session) => session.cwd);

describe("a project that was moved", () => {
  for (const git of [true, false]) {
    it(`is undone, redone and continued in its new place, ${git ? "with" : "without"} git`, async () => {
      const intoOld = () => call("write_file", { path: w.path("b.txt"), content: "" });
      const { w, id } = await afterTurn({ git, later: [intoOld, bash("pwd")] });
      w.reboot();
      const cwd = move(w.cwd, join(w.root, "far/away"));
      mkdirSync(join(cwd, "sub"));
      await w.ok(["undo", id], { cwd: join(cwd, "sub") });
      expect(readFileSync(join(cwd, "README.md"), "utf8")).to.equal("sample\n");
      await w.ok(["redo"], { cwd });
      expect(await w.ok(["diff"], { cwd })).to.include("+++ b/made.txt");

      const again = move(cwd, join(w.root, "again"));
      await w.ok(["exec", "--yolo", "--continue", "two"], { cwd: again });
      const [, written, printed] = w.results();
      expect(written).to.include("Not written");
      expect(printed).to.equal(again);
      expect(w.steps().at(-1).text).to.include("FIRST-ANSWER").and.include(`moved from ${cwd}`);
      expect([w.cwd, cwd].filter(existsSync)).to.deep.equal([]);
    });
  }

  it("takes along its subfolders' sessions and forks, in their order, and no trust", async () => {
    const w = await createWorld({ files: { "pkg/a.txt": "" } });
    const old = move(w.cwd, join(w.root, "parent/repo"));
    w.write(join(old, ".orca/config.toml"), 'mode = "plan"\n');
    await w.ok(["trust", "add"], { cwd: old });
    for (const cwd of [old, join(old, "pkg"), old]) await w.ok(["exec", "go"], { cwd });
    await w.ok(["exec", "--fork", (await w.json(["sessions", "list"], { cwd: old }))[0].id, "go"], {
      cwd: old,
    });
    const before = await w.json(["sessions", "list"], { cwd: old });
    const now = join(move(dirname(old), join(w.root, "other")), "repo");
    expect(await w.json(["sessions", "list"], { cwd: join(now, "pkg") })).to.deep.equal(
      before.map((each) => ({ ...each, cwd: each.cwd.replace(old, now), workspace: now })),
    );
    const { err } = await w.run(["exec", "--continue", "go"], { cwd: join(now, "pkg") });
    expect(err).to.include("trust");
  });

  it("opens in the terminal UI", async () => {
    const { w } = await afterTurn();
    const cwd = move(w.cwd, join(w.root, "renamed"));
    const tui = openScreen(w, ["--cwd", cwd, "--continue"], { cwd });
    await tui.shows("FIRST-ANSWER");
    tui.send("/undo");
    await until(() => existsSync(join(cwd, "README.md")), "the undo");
    expect(existsSync(w.cwd)).to.equal(false);
  });

  it("is not made again by an undo from elsewhere, which says what to do", async () => {
    const { w, id } = await afterTurn();
    const undo = () => w.run(["undo", id], { cwd: w.home });
    const near = move(w.cwd, join(w.root, "renamed"));
    expect((await undo()).err).to.include(`has moved to ${near}. Run this again from there`);
    move(near, join(w.root, "far/away"));
    const { code, err } = await undo();
    expect(err).to.include("run this again from its new place");
    expect([code, existsSync(w.cwd)]).to.deep.equal([1, false]);
  });

  it("loses no session to a copy, an unrelated folder, or one that took its name", async () => {
    const { w, id } = await afterTurn();
    const [copy, unrelated] = [join(w.root, "copy"), join(w.root, "unrelated")];
    cpSync(w.cwd, copy, { recursive: true });
    mkdirSync(unrelated);
    await w.ok(["diff", id], { cwd: copy });
    const renamed = move(w.cwd, join(w.root, "renamed"));
    for (const cwd of [copy, unrelated])
      for (const args of [["undo"], ["undo", id]])
        expect((await w.run(args, { cwd })).code).to.equal(1);
    expect(await foldersOf(w)).to.deep.equal([w.cwd]);

    mkdirSync(w.cwd);
    expect((await w.run(["undo", id])).err).to.include(`has moved to ${renamed}`);
    expect((await w.run(["exec", "--continue", "go"])).err).to.include("There is no session");
    expect(await foldersOf(w)).to.deep.equal([renamed]);
  });

  it("follows a move to another disk when the session is named", async () => {
    const { w, id } = await afterTurn();
    const cwd = join(w.root, "disk/repo");
    cpSync(w.cwd, cwd, { recursive: true });
    rmSync(w.cwd, { recursive: true });
    expect((await w.run(["undo", id], { cwd: w.home })).code).to.equal(1);
    await w.ok(["undo", id], { cwd });
    expect([existsSync(join(cwd, "README.md")), existsSync(w.cwd)]).to.deep.equal([true, false]);
  });

  it("lets a turn under way end before its session follows", async () => {
    const held = gate();
    const w = await createWorld({ script: () => held.then(() => say("ok")) });
    const run = w.run(["exec", "go"]);
    await until(() => w.steps().length, "the request");
    const cwd = move(w.cwd, join(w.root, "renamed"));
    expect(await foldersOf(w, cwd)).to.deep.equal([w.cwd]);
    held.open();
    await run;
    expect(await foldersOf(w, cwd)).to.deep.equal([cwd]);
  });

  it("is found by a session of the first format, when that is named", async () => {
    needsOwnDaemon();
    const w = await createWorld({ files: { "README.md": "edited\n", "made.txt": "boiled\n" } });
    await thaw(w, 1);
    const { id } = (await w.json(["sessions", "list"])).find(({ title }) => title === "Kettle");
    const cwd = move(w.cwd, join(w.root, "renamed"));
    w.write("../unrelated/README.md", "other\n");
    expect((await w.run(["undo", id], { cwd: w.path("../unrelated") })).code).to.equal(1);
    await w.ok(["undo", id], { cwd });
    expect(readFileSync(join(cwd, "README.md"), "utf8")).to.equal("sample\n");
    expect(existsSync(w.cwd)).to.equal(false);
  });
});
