import { expect } from "chai";
import { byRole, child, delegate, requestsOf } from "./support/agents.ts";
import { pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsLinux, needsProgram } from "./support/processes.ts";
import { bash } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const work = {
  loose: "echo more >> README.md; touch loose",
  committed: "touch committed && git add . && git commit -qm one",
  both: "touch both1 && git add . && git commit -qm two && touch both2",
};
const isolated = (role) => child(role, { isolation: "worktree", description: `it's $(${role})` });
const followAdvice = (index) => (request) => bash(/run:\n(.*)/.exec(request.results[index])[1]);

describe("the report of a subagent in a worktree", () => {
  it("says what is committed, or that nothing changed", async () => {
    const roles = [...Object.keys(work), "idle"];
    const w = await createWorld({
      script: byRole({
        ...Object.fromEntries(roles.map((role) => [role, [bash(work[role] ?? "ls")]])),
        root: [delegate(...roles.map(isolated))],
      }),
    });
    await w.ok(["exec", "ROLE-root"]);
    const [loose, committed, both, idle] = requestsOf(w, "root").at(-1).results;
    expect(loose).to.include("It is uncommitted: README.md, loose.");
    expect(committed).to.include("All of it is committed (1 commit)").and.not.include("add -A");
    expect(both).to.include("It made 1 commit, and left uncommitted: both2.");
    expect(idle).to.include("It changed nothing").and.not.include("git merge");
  });

  for (const sandbox of ["bubblewrap", "Landlock"]) {
    it(`gives a command that merges its work under ${sandbox}`, async function () {
      needsLinux(this);
      if (sandbox === "bubblewrap") needsProgram(this, "bwrap");
      const roles = Object.keys(work);
      const w = await createWorld({
        script: byRole({
          ...Object.fromEntries(roles.map((role) => [role, [bash(work[role])]])),
          root: [delegate(...roles.map(isolated)), ...roles.map((_, index) => followAdvice(index))],
        }),
      });
      if (sandbox === "Landlock") w.env.PATH = pathWithoutBubblewrap();
      await w.ok(["exec", "ROLE-root"]);
      const { results } = requestsOf(w, "root").at(-1);
      expect(w.git("ls-files"), results.join("\n")).to.equal(
        "README.md\nboth1\nboth2\ncommitted\nloose\n",
      );
      expect(w.read("README.md")).to.equal("sample\nmore\n");
      expect(w.git("log", "--format=%s")).to.include("it's $(loose)");
    });
  }
});
