import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { bash, inOrder, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const DAY_SECONDS = 86_400;

function plant(w, name, bytes, daysOld) {
  const path = join(w.orcaHome, name);
  const time = Date.now() / 1000 - daysOld * DAY_SECONDS;
  w.write(path, "x".repeat(bytes));
  utimesSync(path, time, time);
  return path;
}

describe("orca storage", () => {
  it("shows what takes space", async () => {
    const w = await createWorld({ script: inOrder(bash("seq 1000 > a.txt")) });
    await w.ok(["exec", "--yolo", "go"]);
    const sizes = Object.fromEntries(
      (await w.json(["storage"])).map(({ kind, bytes }) => [kind, bytes]),
    );
    expect(sizes).to.include({ snapshots: w.read("a.txt").length, images: 0 });
    for (const kind of ["conversations", "mirrors", "logs"])
      expect(sizes[kind], kind).to.be.above(0);
    expect(await w.ok(["storage"])).to.match(/snapshots +3\.8 KiB +2 GiB/);
  });

  it("prunes by age, after a dry run that removes nothing", async () => {
    const w = await createWorld();
    const old = ["snapshots/s/a", "output/task_1.0", "logs/daemon.log.1"].map((name) =>
      plant(w, name, 10, 40),
    );
    const [recent, image] = [plant(w, "snapshots/s/b", 10, 2), plant(w, "images/s/a.png", 10, 40)];
    const args = ["storage", "prune", "--older-than", "30d"];
    const foreseen = await w.json([...args, "--dry-run"]);
    expect(old.filter(w.has)).to.have.length(3);
    expect(await w.json(args))
      .to.deep.equal(foreseen)
      .and.have.length(3);
    expect([...old, recent, image].filter(w.has)).to.deep.equal([recent, image]);
    await w.ok([...args, "--kind", "images"]);
    expect(w.has(image)).to.equal(false);
  });

  it("prunes the oldest first to reach a size", async () => {
    const w = await createWorld();
    const paths = [3, 1, 2].map((days) => plant(w, `snapshots/s/${days}`, 1024, days));
    await w.ok(["storage", "prune", "--max-size", "2K", "--kind", "snapshots"]);
    expect(paths.map(w.has)).to.deep.equal([false, true, true]);
  });

  it("leaves conversations, and what a running command needs", async () => {
    const command =
      "echo PRINTED; touch ../started; until [ -e ../go ]; do sleep 0.05; done; rm README.md";
    const w = await createWorld({ script: inOrder(bash(command, { yield_time_ms: 60_000 })) });
    const id = (await w.ok(["exec", "--yolo", "--detach", "go"])).trim();
    await until(() => w.has("../started"), "the command");
    await w.ok(["storage", "prune", "--max-size", "0"]);
    w.write("../go", "");
    await w.ok(["wait", id]);
    expect(w.results()[0]).to.contain("PRINTED");
    await w.ok(["undo"]);
    expect(w.read("README.md")).to.equal("sample\n");

    await w.ok(["storage", "prune", "--max-size", "0"]);
    expect(readdirSync(join(w.orcaHome, "mirrors"))).to.deep.equal([]);
    expect(await w.json(["sessions", "list"])).to.have.length(1);
  });

  it("keeps snapshots and output under their caps unasked", async () => {
    const w = await createWorld({ config: "[storage]\nsnapshots_mib = 1\noutput_mib = 1" });
    const paths = ["snapshots/s/a", "output/a.0"].flatMap((name) =>
      [2, 1].map((days) => plant(w, name + days, 700_000, days)),
    );
    await w.ok(["exec", "go"]);
    await until(() => paths.filter(w.has).length === 2, "the caps");
    expect(paths.map(w.has)).to.deep.equal([false, true, false, true]);
  });

  it("refuses a prune without a limit, or with one that it cannot read", async () => {
    const w = await createWorld();
    for (const args of [[], ["--older-than", "30"], ["--max-size", "lots"]]) {
      const { code, err } = await w.run(["storage", "prune", ...args]);
      expect(code).to.equal(1);
      expect(err).to.contain(args[0] ?? "Say what to prune");
    }
  });
});
