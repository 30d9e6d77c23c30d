// What a model is told when its command cannot work as it thinks.
import { expect } from "chai";
import { bash, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("a command that the shell cannot parse", () => {
  it("fails with the shell's message in every mode, and none of it runs or asks", async () => {
    const typos = [
      "touch ran\necho 'it's done'",
      "touch ran\ngit push\nfi",
      "touch ran\n[[ a b ]]",
    ];
    const w = await createWorld({
      script: ({ results }) =>
        results.length > 0
          ? { text: "done" }
          : { calls: typos.flatMap((typo) => bash(typo).calls) },
    });
    for (const mode of ["plan", "suggest", "auto-edit", "full-auto"]) {
      const { code, of } = await w.exec(["--mode", mode, "go"]);
      expect([code, of("approval.requested").length], mode).to.deep.equal([0, 0]);
      for (const { status } of of("tool.call.completed")) expect(status, mode).to.equal("failed");
      expect(w.results().join("\n")).to.match(
        /line 2: unexpected EOF[^]*unexpected token `fi'[^]*operator expected[^]*None of it was run/,
      );
    }
    expect(w.has("ran")).to.equal(false);
  });

  it("is not one that only Orca's parser stumbles over, which still asks", async () => {
    const odd = [
      bash("cat <> made"),
      bash("shopt -s extglob\necho !(made)"),
      bash("cat <<END\nopen"),
    ];
    const w = await createWorld({ script: inOrder(...odd) });
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.results().join("\n"))
      .to.match(/README.md[^]*open/)
      .and.not.include("None of it");

    const asking = await createWorld({ script: inOrder(odd[0]) });
    expect((await asking.exec(["go"])).of("approval.requested")).to.have.length(1);
    expect(asking.has("made")).to.equal(false);
  });
});

describe("a command that only sets up its shell", () => {
  it("is told that this will not last, even when it fails", async () => {
    const w = await createWorld({
      files: { "api/a": "" },
      script: inOrder(bash("cd api"), bash("nvm use 20"), bash("cd api && ls")),
    });
    await w.ok(["exec", "go"]);
    const [cd, nvm, ls] = w.results();
    expect(cd).to.match(/will not last.*workdir/);
    expect(nvm).to.match(/not found[^]*will not last/);
    expect(ls).to.equal("a");
  });
});
