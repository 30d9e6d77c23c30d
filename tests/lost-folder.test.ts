import { existsSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "chai";
import { pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsLinux, needsProgram } from "./support/processes.ts";
import { bash, call, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const files = { "packages/pay/a.txt": "here\n", "packages/keep.txt": "" };
const timesTold = (w) =>
  w
    .steps()
    .at(-1)
    .text.match(/is gone: it was renamed/g)?.length;

describe("a session whose folder vanishes", () => {
  it("is told once in mid-turn, works from the nearest one, and hears of its return", async () => {
    const w = await createWorld({
      files,
      script: inOrder(
        bash("cd .. && mv pay billing"),
        bash("pwd"),
        bash("cat a.txt", { workdir: "billing" }),
        () => call("write_file", { path: w.path("packages/pay/b.txt"), content: "" }),
        bash("ls && mv billing pay"),
        bash("pwd"),
      ),
    });
    await w.ok(["exec", "go"], { cwd: w.path("packages/pay") });
    const [, moved, read, written, listed, back] = w.results();
    expect([moved, read, listed, back]).to.deep.equal([
      w.path("packages"),
      "here",
      "billing\nkeep.txt",
      w.path("packages/pay"),
    ]);
    expect(written).to.include("Not written");
    expect(timesTold(w)).to.equal(1);
    expect(w.steps().at(-1).text).to.include("is back");
  });

  it("has its hooks and its file tools follow", async () => {
    const w = await createWorld({
      files,
      config: '[[hooks]]\nevent = "post_tool_use"\ncommand = "true"',
      script: inOrder(
        bash("cd .. && mv pay billing"),
        call("read_file", { path: "billing/a.txt" }),
      ),
    });
    await w.ok(["exec", "go"], { cwd: w.path("packages/pay") });
    expect(w.results()[1]).to.include("here");
  });

  it("does not run a command elsewhere that was written for the old folder", async () => {
    const w = await createWorld({
      files,
      script: inOrder(() => {
        rmSync(w.path("packages/pay"), { recursive: true });
        return bash("rm *.txt");
      }),
    });
    await w.ok(["exec", "--yolo", "go"], { cwd: w.path("packages/pay") });
    expect(w.results()[0]).to.include("Not run");
    expect([w.has("packages/keep.txt"), timesTold(w)]).to.deep.equal([true, 1]);
  });

  for (const sandbox of ["bubblewrap", "Landlock"]) {
    it(`goes on in later turns, and ${sandbox} keeps the workspace's parent read-only`, async function () {
      needsLinux(this);
      if (sandbox === "bubblewrap") needsProgram(this, "bwrap");
      const attempt = bash("pwd; touch made; touch renamed/made; mkdir repo");
      const w = await createWorld({
        script: inOrder(bash("touch a"), say("ok"), attempt, say("ok"), attempt),
      });
      if (sandbox === "Landlock") w.env.PATH = pathWithoutBubblewrap();
      const client = await w.client();
      const sessionId = await client.open();
      for (const turn of [1, 2, 3]) {
        await client.prompt(sessionId, "go");
        expect((await client.nth("turn.completed", turn)).status).to.equal("success");
        if (turn === 1) renameSync(w.cwd, join(w.root, "renamed"));
      }
      expect(w.results()[2].split("\n")[0]).to.equal(w.root);
      for (const name of ["made", "renamed/made", basename(w.cwd)])
        expect(existsSync(join(w.root, name)), name).to.equal(false);
      expect(timesTold(w)).to.equal(1);

      await client.request("changes/undo", { sessionId }).catch(() => {});
      expect(existsSync(w.cwd)).to.equal(false);
    });
  }
});
