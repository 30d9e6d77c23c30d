import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { KEY, createWorld } from "./support/world.ts";

describe("a worktree's diff", () => {
  it("has all that differs from where it left its base, and changes nothing", async () => {
    const files = {
      "gone.txt": "old\n",
      "kept.txt": "one\n",
      ".env": "TOKEN=old-value-123456\n",
      ".gitignore": "*.log\n",
    };
    const w = await createWorld({ files });
    w.git("config", "diff.noprefix", "true");
    const { path } = await w.json(["worktree", "create", "try"]);
    w.write("README.md", "the base moves on\n");
    w.git("commit", "-qam", "Move on");
    const write = (name, content) => w.write(join(path, name), content);
    write("kept.txt", `one\n${KEY}\n`);
    w.git("-C", path, "commit", "-qam", "Add a line");
    rmSync(join(path, "gone.txt"));
    write('new "é" file.txt', "diff --git a/x b/x\r\n@@ no hunk");
    write(".env", "TOKEN=new-value-123456\n");
    write("picture.bin", "\0\x01");
    write("run.log", "ignored\n");
    w.git("init", "-q", join(path, "nested"));
    const status = () => w.git("-C", path, "status", "--porcelain");
    const before = status();

    const client = await w.client();
    const ask = () => client.request("worktree/diff", { cwd: w.cwd, env: w.env, selector: "try" });
    const diff = await ask();
    const rows = ({ files: listed }) =>
      listed.map((file) => [file.path, file.status, file.added, file.removed, file.hunks.length]);
    expect(rows(diff)).to.deep.equal([
      [".env", "modified", 1, 1, 0],
      ["gone.txt", "deleted", 0, 1, 1],
      ["kept.txt", "modified", 1, 0, 1],
      ['new "é" file.txt', "added", 2, 0, 1],
      ["picture.bin", "added", 0, 0, 0],
    ]);
    expect(JSON.stringify(diff)).not.to.include(KEY).and.not.to.include("-value-");
    expect([diff.base, status()]).to.deep.equal(["main", before]);

    for (let number = 0; number < 6; number++)
      write(`z${number}.txt`, `${"x".repeat(399)}\n`.repeat(1000));
    expect(rows(await ask()).slice(-2)).to.deep.equal([
      ["z4.txt", "added", 1000, 0, 1],
      ["z5.txt", "added", 1000, 0, 0],
    ]);

    rmSync(path, { recursive: true });
    expect(rows(await ask())).to.deep.equal([["kept.txt", "modified", 1, 0, 1]]);
  });
});
