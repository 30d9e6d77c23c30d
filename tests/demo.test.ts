import { readdirSync } from "node:fs";
import { expect } from "chai";
import { runTurn } from "#protocol";
import { openPage, partsOf } from "./support/page.ts";
import { openScreen } from "./support/screen.ts";
import { until } from "./support/script.ts";
import { createWorld, packageRoot } from "./support/world.ts";

const demo = `${packageRoot}/scripts/demo/main.mjs`;

async function worldWithOwnTemp() {
  const w = await createWorld();
  w.write("../temp/.keep", "");
  w.env.TMPDIR = w.path("../temp");
  const expectNoTrace = () => {
    expect(readdirSync(w.env.TMPDIR).filter((name) => name.startsWith("orca-demo"))).to.deep.equal(
      [],
    );
    expect(readdirSync(w.orcaHome)).to.deep.equal(["config.toml"]);
    expect(w.model.requests).to.deep.equal([]);
  };
  return { w, expectNoTrace };
}

describe("the demo", () => {
  it("fixes the sample project headless, says that the model is scripted, and leaves no trace", async () => {
    const { w, expectNoTrace } = await worldWithOwnTemp();
    const { code, out, err } = await w.run([demo], { command: process.execPath });
    expect(code, err).to.equal(0);
    expect(out).to.include("All three tests pass now.");
    expect(err).to.include("The model is scripted");
    expectNoTrace();
  });

  it("opens the app with --app, and ends at Ctrl+C", async () => {
    const { w, expectNoTrace } = await worldWithOwnTemp();
    const run = w.run([demo, "--app"], { command: process.execPath, env: { BROWSER: "true" } });
    await until(() => run.seen.out.endsWith("\n"), "the link");
    const link = partsOf(run.seen.out);
    const page = await openPage(link);
    const { sessionId } = await page.request("session/create", {
      cwd: link.cwd,
      mode: "full-auto",
    });
    const turn = await runTurn(page, { sessionId, input: [{ type: "text", text: "Fix it." }] });
    expect(JSON.stringify(await turn.result(() => {}))).to.include("All three tests pass now.");
    run.child.kill("SIGINT");
    expect((await run).code).to.equal(0);
    expectNoTrace();
  });

  it("opens the terminal UI on a terminal", async () => {
    const { w, expectNoTrace } = await worldWithOwnTemp();
    const tui = openScreen(w, [demo], { command: process.execPath, rows: 45 });
    await tui.shows(
      "FAIL",
      "item.quantity",
      "All three tests pass now.",
      "demo/scripted",
      "Describe a task",
    );
    tui.send("/exit");
    expect(await tui.exited).to.equal(0);
    expectNoTrace();
  });
});
