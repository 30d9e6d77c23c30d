// For a long run, or with a count of 1 to repeat the sequence that a failure names:
//   ORCA_TEST_SEQUENCES=1000 ORCA_TEST_SEED=1 npx mocha tests/undo-property.test.ts
import { existsSync, mkdirSync, rmSync, statSync, chmodSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { ErrorCode } from "#protocol";
import { bash, call, inOrder, say } from "./support/script.ts";
import { treeOf } from "./support/tree.ts";
import { sequenceOf } from "./support/undo-sequences.ts";
import { createPlayer } from "./support/undo-trial.ts";
import { createWorld } from "./support/world.ts";
import { runsOf } from "./support/property-runs.ts";

const SEQUENCES = Number(process.env.ORCA_TEST_SEQUENCES ?? runsOf(8));
const SEED = Number(process.env.ORCA_TEST_SEED ?? 1);
/** Each has its own daemon, so that a kill hits one sequence. */
const PLAYERS = SEQUENCES > 50 ? 3 : 1;

describe("undo after random file, shell and git operations", () => {
  it("gives the start and the user's edits, and redo gives the end", async function () {
    this.timeout(60_000 + SEQUENCES * 10_000);
    const [seen, failures] = [{}, []];
    const count = (what) => (seen[what] = (seen[what] ?? 0) + 1);
    const seeds = Array.from({ length: SEQUENCES }, (_, at) => SEED + at).values();
    async function playSome() {
      const play = await createPlayer(count);
      for (const seed of seeds) {
        const sequence = sequenceOf(seed);
        await play(sequence).catch((error) =>
          failures.push(`Seed ${seed}: ${error.message}\n${JSON.stringify(sequence)}`),
        );
      }
    }
    await Promise.all(Array.from({ length: PLAYERS }, playSome));
    if (process.env.ORCA_TEST_SEQUENCES) console.log(seen);
    if (failures.length > 0) expect.fail(failures.join("\n\n"));
  });
});

const FILES = ["a.txt", "b.txt", "new/deep/c.txt"];

const editBy = (...authors) =>
  fc.record({
    by: fc.constantFrom(...authors),
    file: fc.constantFrom(...FILES),
    kind: fc.constantFrom("insert", "insert", "replace", "replace", "cut", "delete", "chmod"),
    line: fc.nat(11),
  });

const linesOf = (entry) => entry?.content.match(/.*\r?\n/g) ?? [];

/** Every line is unique, and begins with its author. */
function edited(text, { by, kind, line }, serial) {
  const lines = linesOf({ content: text });
  const fresh = `${by === "user" ? "user" : "agent"} ${serial}\n`;
  const at = line % (lines.length + 1);
  lines.splice(at, kind === "insert" ? 0 : 1, ...(kind === "cut" ? [] : [fresh]));
  return lines.join("");
}

describe("undo after random edits by the agent and the user", () => {
  it("loses no byte of the user's, and redo restores the agent's", async function () {
    this.timeout(runsOf(240_000));
    let script = inOrder();
    const w = await createWorld({ git: false, script: (request) => script(request) });
    const client = await w.client();
    const seen = { runs: 0, merged: 0, conflicts: 0, untouched: 0 };
    let serial = 0;

    const contentAfter = (path, edit) => edited(w.has(path) ? w.read(path) : "", edit, ++serial);
    function userEdits(folder, edit) {
      const path = `${folder}/${edit.file}`;
      if (edit.kind === "delete") rmSync(path, { force: true });
      else if (edit.kind !== "chmod") w.write(path, contentAfter(path, edit));
      else if (existsSync(path)) chmodSync(path, statSync(path).mode ^ 0o040);
    }
    function agentEdits(folder, edit) {
      const { file, kind, by } = edit;
      if (kind === "delete") return bash(`rm -f ${file}`);
      if (kind === "chmod") return bash(`chmod u+x ${file} || true`);
      const content = contentAfter(`${folder}/${file}`, edit);
      if (by === "shell")
        return bash(`mkdir -p $(dirname ${file}); printf %s '${content}' > ${file}`);
      const calls = [
        call("read_file", { path: file }),
        call("write_file", { path: file, content }),
      ];
      return { calls: calls.flatMap((each) => each.calls) };
    }

    async function trial(during, after) {
      const folder = w.path(`run${++seen.runs}`);
      mkdirSync(folder);
      for (const file of FILES.slice(0, 2))
        w.write(
          `${folder}/${file}`,
          Array.from({ length: 10 }, () => `user ${++serial}\n`).join(""),
        );
      const start = treeOf(folder);
      const queue = [...during];
      script = () => {
        while (queue[0]?.by === "user") userEdits(folder, queue.shift());
        return queue.length > 0 ? agentEdits(folder, queue.shift()) : say("done");
      };
      const sessionId = await client.open({ cwd: folder, mode: "full-auto" });
      await client.prompt(sessionId, "go");
      await client.nth("turn.completed", seen.runs);
      for (const edit of after) userEdits(folder, edit);
      const before = treeOf(folder);

      const result = await client.request("changes/undo", { sessionId }).catch((error) => {
        expect(treeOf(folder)).to.deep.equal(before);
        if (error.code === ErrorCode.conflict)
          return client.request("changes/undo", { sessionId, skipConflicts: true });
        expect(error.message).to.contain("no changes to undo");
        expect(JSON.stringify(before)).not.to.contain("agent");
      });
      if (!result) return;
      const undone = treeOf(folder);
      const usersFiles = new Set(
        [...during, ...after].flatMap(({ by, file }) => (by === "user" ? file : [])),
      );
      for (const file of FILES) {
        const isUsers = (line) => line.startsWith("user");
        const usersLines = linesOf(before[file]).filter(isUsers);
        expect(linesOf(undone[file]).filter((line) => usersLines.includes(line))).to.deep.equal(
          usersLines,
        );
        if (result.conflicts.some((conflict) => conflict.startsWith(file)))
          expect(undone[file]).to.deep.equal(before[file]);
        else expect(undone[file]?.content ?? "").not.to.contain("agent");
        if (!usersFiles.has(file)) expect(undone[file]).to.deep.equal(start[file]);
        if (!usersFiles.has(file)) seen.untouched++;
      }
      seen.merged += result.files.filter(({ action }) => action === "merged").length;
      seen.conflicts += result.conflicts.length;

      await client.request("changes/redo", { sessionId });
      expect(treeOf(folder)).to.deep.equal(before);
    }

    const during = fc.array(editBy("shell", "tool", "user"), { minLength: 2, maxLength: 8 });
    const after = fc.array(editBy("user"), { maxLength: 3 });
    await fc.assert(fc.asyncProperty(during, after, trial), {
      seed: 20_240_917,
      numRuns: runsOf(30),
      endOnFailure: true,
    });
    for (const [outcome, count] of Object.entries(seen)) expect(count, outcome).to.be.above(3);
  });
});
