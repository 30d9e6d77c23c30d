import { join } from "node:path";
import { expect } from "chai";
import { awaitFile, untilRunning } from "./support/commands.ts";
import { pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsProgram } from "./support/processes.ts";
import { rule } from "./support/rules.ts";
import { bash, inOrder, say, until } from "./support/script.ts";
import { createWorld, orcaBin, packageRoot, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("the verifier", () => {
  it("sends a failure back to the model, and passes once the cause is fixed", async () => {
    const w = await createWorld({ script: inOrder(say("All good."), bash("touch fixed")) });
    const command = "echo checking; ls fixed";
    const { code, of } = await w.exec(["--yolo", "--verifier", command, "fix"]);
    const [failed, passed] = of("verification.completed");
    expect(failed).to.include({ command, success: false, stdout: "checking\n" });
    expect(failed.stderr).to.include("fixed");
    expect(w.steps()[1].text).to.include(failed.stderr.trim());
    expect([code, passed.success, passed.exit_code]).to.deep.equal([0, true, 0]);
  });

  for (const { flags, runs } of [
    { flags: [], runs: 3 },
    { flags: ["--verifier-retries", "0"], runs: 1 },
  ]) {
    it(`exits 2 after ${runs} failed run(s) with ${flags.join(" ") || "the default"}`, async () => {
      const w = await createWorld();
      const { code, of, end } = await w.exec(["--yolo", "--verifier", "false", ...flags, "fix"]);
      expect([code, end.status]).to.deep.equal([2, "verification_failed"]);
      expect([of("verification.started").length, w.steps().length]).to.deep.equal([runs, runs]);
    });
  }

  it("runs in the sandbox, without the provider's key", async () => {
    const w = await createWorld();
    const command = 'touch inside; touch ../outside; test -z "$DEEPSEEK_API_KEY"';
    await w.ok(["exec", "--verifier", command, "fix"]);
    expect([w.has("inside"), w.has("../outside")]).to.deep.equal([true, false]);
  });

  it("is picked up, not run again, after a crash of the daemon", async () => {
    const w = await createWorld();
    const run = w.exec(["--yolo", "--verifier", `echo run >> runs; ${awaitFile("go")}`, "fix"]);
    await until(() => w.has("runs"), "the verifier");
    await w.killDaemon();
    w.write("go", "");
    expect([(await run).code, w.read("runs")]).to.deep.equal([0, "run\n"]);
  });

  it("is stopped when the run is interrupted", async () => {
    const w = await createWorld();
    const run = w.run(["exec", "--yolo", "--verifier", "sleep 320", "fix"]);
    await untilRunning(w, /^sleep 320/, 1);
    run.child.kill("SIGINT");
    expect((await run).code).to.equal(130);
    await untilRunning(w, /^sleep 320/, 0);
  });
});

describe("the verifier on a machine with no sandbox", () => {
  before(function () {
    needsProgram(this, "bwrap");
  });

  /** Its sessions have no bwrap on their PATH, and its daemon sees no launcher. */
  async function bareWorld() {
    needsOwnDaemon();
    const w = await createWorld();
    const launcher = join(packageRoot, "daemon/launcher", `linux-${process.arch}`);
    const without = ["--dev-bind", "/", "/", "--ro-bind", "/dev/null", launcher];
    await w.ok([...without, orcaBin, "daemon", "start"], { command: "bwrap" });
    w.env.PATH = pathWithoutBubblewrap();
    return w;
  }

  it("runs unasked only if it plainly reads, or a rule or the mode allows it", async () => {
    const w = await bareWorld();
    const { code, err } = await w.run(["exec", "--verifier", "touch ran", "fix"]);
    expect([code, w.has("ran")]).to.deep.equal([3, false]);
    expect(err).to.include("There is no sandbox").and.include('pattern = "touch ran"');
    await w.ok(["exec", "--verifier", "grep sample README.md", "fix"]);
    await w.ok(["exec", "--yolo", "--verifier", "touch free", "fix"]);
    w.configure(rule("allow", "bash", "touch ran"));
    await w.ok(["exec", "--verifier", "touch ran", "fix"]);
    expect([w.has("free"), w.has("ran")]).to.deep.equal([true, true]);
  });

  for (const { decision, status } of [
    { decision: "allow", status: "success" },
    { decision: "deny", status: "verification_failed" },
  ]) {
    it(`ends in ${status} when the user answers ${decision}`, async () => {
      const w = await bareWorld();
      const client = await w.client();
      const sessionId = await client.open();
      await client.prompt(sessionId, "fix", { verifier: "touch ran" });
      const { id } = await client.nth("approval.requested");
      await client.request("approval/respond", { sessionId, id, decision });
      expect(await client.nth("turn.completed")).to.include({ status });
      expect(w.has("ran")).to.equal(decision === "allow");
    });
  }
});
