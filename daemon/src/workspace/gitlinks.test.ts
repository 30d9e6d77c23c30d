import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { gitlinksIn } from "./gitlinks.ts";

describe("gitlinksIn", () => {
  for (const [format, idBytes] of Object.entries({ sha1: 20, sha256: 32 })) {
    it(`reads each version of a ${format} index`, () => {
      const cwd = mkdtempSync(join(tmpdir(), "orca-index-"));
      const git = (...args: string[]) => execFileSync("git", args, { cwd });
      const add = (mode: number, path: string) =>
        git("update-index", "--add", "--cacheinfo", `${mode},${"1".repeat(idBytes * 2)},${path}`);
      const found = () => gitlinksIn(readFileSync(join(cwd, ".git/index")), idBytes);
      try {
        git("init", "-q", `--object-format=${format}`);
        const long = `a/${"x".repeat(200)}`;
        for (const path of [long, "a/z", "c"]) add(100_644, path);
        expect(found()).to.deep.equal([]);
        for (const path of ["a/y", "b/é"]) add(160_000, path);
        for (const step of [
          ["--index-version", "2"],
          ["--skip-worktree", long],
          ["--index-version", "4"],
        ]) {
          git("update-index", ...step);
          expect(found(), step.join(" ")).to.deep.equal(["a/y", "b/é"]);
        }
      } finally {
        rmSync(cwd, { recursive: true });
      }
    });
  }
});
