// What snapshots add to a shell step, and to the first request, in a small tree and a large one.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { bash, say, until } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, median, medianTime, peakMemory, report, scaled } from "./support.ts";

const STEPS = 21;
const FILES_PER_FOLDER = 25;

async function measure(fileCount) {
  let script;
  const w = await createWorld({ script: (request) => script(request), git: false });
  w.cwd = join(w.root, "tree");
  for (let file = 0; file < fileCount; file++) {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    w.write(`p${folder % 50}/m${folder}/f${file}.ts`, `export const value = ${file};\n`.repeat(20));
  }
  w.git("init", "-q");
  w.git("add", "-A");
  w.git("-c", "gc.auto=0", "commit", "-qm", "files");
  w.git("repack", "-adq");
  // Or the first commits to the store would wait for these files to reach the disk.
  execFileSync("sync");
  const client = await w.client();
  let turns = 0;

  /** The time to the first request, and from each answer to the next request. */
  async function run(commands, settings = {}) {
    const times = [];
    const sessionId = await client.open(settings);
    let since = performance.now();
    script = () => {
      times.push(performance.now() - since);
      since = performance.now();
      return times.length > commands.length ? say("done") : bash(commands[times.length - 1]);
    };
    await client.prompt(sessionId, "go");
    turns++;
    await until(() => client.of("turn.completed").length === turns, "the turn", 600_000);
    return { first: times[0], steps: times.slice(1) };
  }
  const repeated = (make) => Array.from({ length: STEPS }, (_, step) => make(step));

  await run(["touch warm"], { cwd: join(w.root, "repo") });
  const reading = median((await run(repeated((step) => `echo ${step}`))).steps);
  // Plan mode takes no snapshot, and its first request waits for the same `git status`.
  const { first: withoutSnapshot } = await run([], { mode: "plan" });
  const { pid } = await w.json(["daemon", "status"]);
  let first, steps;
  const memory = await peakMemory(pid, async () => {
    ({ first, steps } = await run(repeated((step) => `echo ${step} > out.txt`)));
  });
  // A file with several names is one of git's, and takes no room of its own.
  const sizes = execFileSync("find", [
    join(w.orcaHome, "mirrors"),
    "-type",
    "f",
    "-links",
    "1",
    "-printf",
    "%s\n",
  ]);
  const gitStatus = await medianTime(9, () => w.git("status", "--porcelain"));
  return {
    delay: Math.max(0, first - withoutSnapshot),
    reading,
    snapshot: steps[0],
    writing: median(steps.slice(1)),
    gitStatus,
    memory,
    disk:
      String(sizes)
        .split("\n")
        .reduce((sum, size) => sum + Number(size), 0) / 1e6,
  };
}

await benchmark("Snapshots", async () => {
  const count = scaled(200_000);
  const [small, large] = [await measure(20), await measure(count)];
  report("20 files: a step that writes", small.writing, "ms");
  report("20 files: what that adds to a read-only step", small.writing - small.reading, "ms");
  report(`${count} files: a step that writes`, large.writing, "ms");
  report(`${count} files: the same, against 20 files`, large.writing / small.writing, "x", {
    atMost: 1.5,
  });
  report(`${count} files: git status`, large.gitStatus, "ms");
  report(`${count} files: the first step`, large.snapshot, "ms");
  const added = (large.snapshot - small.snapshot) / large.gitStatus;
  report(`${count} files: what its snapshot adds, in runs of git status`, added, "x", {
    atMost: 1.5,
  });
  report(`${count} files: the daemon's peak memory`, large.memory, "MB", { atMost: 200 });
  report(`${count} files: the mirror on disk`, large.disk, "MB", { atMost: 50 });
  const delay = large.delay / large.snapshot;
  report(`${count} files: the share of it that the first request waits`, delay, "x", {
    atMost: 0.05,
  });
});
