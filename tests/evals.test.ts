import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { faultOf, withRepo } from "../evals/repo.ts";
import { tasks } from "../evals/tasks/index.ts";
import { processesWithHome } from "./support/processes.ts";
import { modelOf, pricing, worldWithProviders } from "./support/providers.ts";
import { bash, call, inOrder, say, until } from "./support/script.ts";
import { packageRoot } from "./support/world.ts";

describe("the evals", () => {
  for (const task of tasks) {
    it(`${task.name}: fails until it is done`, async () => {
      expect(await withRepo(task, (repo) => faultOf(task, repo))).to.be.a("string");
      await withRepo(task, (repo) => {
        task.solve(repo);
        expect(faultOf(task, repo)).to.equal(undefined);
      });
    });
  }

  it("are not passed by code that exits early, and keep that code from writing", async () => {
    const [task] = tasks;
    await withRepo(task, (repo) => {
      repo.write({ "src/page.js": "process.exit(0);" });
      expect(faultOf(task, repo)).to.include("no result");
      repo.write({ "src/page.js": 'import fs from "node:fs"; fs.writeFileSync("made", "");' });
      expect(faultOf(task, repo)).to.include("restricted");
    });
  });

  it("run through orca exec, print the figures, and leave nothing behind", async () => {
    const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_cache_hit_tokens: 750 };
    const merged =
      "export const price = (cents, { tax = 0, discount = 0 } = {}) => Math.round(Math.max(0, cents - discount) * (1 + tax));";
    const replies = [
      say("It looks right to me."),
      call("read_file", { path: "missing.js" }),
      bash(`git merge discounts; echo '${merged}' > price.js; git commit -qam Merge`),
      say("Merged."),
    ];
    const w = await worldWithProviders({
      config: pricing(modelOf.chat),
      script: inOrder(...replies.map((reply) => ({ ...reply, usage }))),
    });
    const temp = join(w.root, "temp");
    mkdirSync(temp);
    const evaluate = (...args) =>
      w.run(["--import", "tsx", "evals/main.ts", ...args], {
        command: process.execPath,
        cwd: packageRoot,
        env: { TMPDIR: temp },
      });

    const { code, out, err } = await evaluate("-m", modelOf.chat, "pagination", "merge-conflict");
    const rows = out
      .trim()
      .split("\n")
      .map((row) => row.replaceAll(/ +/g, " "));
    expect(code, err).to.equal(2);
    expect(rows[1]).to.equal("pagination 0/1 0% 1 0/0 75% $0.0005");
    expect(rows[2]).to.match(/^ got .* expected /);
    expect(rows.slice(3)).to.deep.equal([
      "merge-conflict 1/1 100% 3 1/2 75% $0.0016",
      "total 1/2 50% 4 1/2 75% $0.0021",
    ]);
    await until(() => processesWithHome(w.home).length === 0, "the daemon to end");
    expect(readdirSync(temp).filter((name) => name.startsWith("orca-eval"))).to.deep.equal([]);
    expect(await w.json(["sessions", "list"])).to.deep.equal([]);

    const refused = await evaluate("-m", "nowhere/model");
    expect([refused.code, refused.out]).to.deep.equal([1, ""]);
    expect(refused.err).to.include("nowhere");
  });
});
