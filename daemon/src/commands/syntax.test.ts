import { spawnSync } from "node:child_process";
import { expect } from "chai";
import { needsProgram } from "../../../tests/support/processes.ts";
import { mayBeMalformed } from "./syntax.ts";

describe("the scripts that the shell is not asked about", () => {
  it("include everyday ones", async () => {
    for (const script of ["npm test 2>&1 | tail -5", "cd a && grep -n 'x' b > c; ls || true"])
      expect(await mayBeMalformed(script), script).to.equal(false);
  });

  it("are all ones that bash can parse", async function () {
    needsProgram(this, "bash");
    const tokens = [
      ..."a2;&|><'\"\\#$[]*=\n   ".split(""),
      "&&",
      ">>",
      "2>&1",
      "a=1",
      "export",
      "fi",
    ];
    let seed = 7;
    const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
    for (let checked = 0; checked < 200;) {
      const script = Array.from({ length: 3 + below(7) }, () => tokens[below(tokens.length)]).join(
        "",
      );
      if (await mayBeMalformed(script)) continue;
      checked++;
      expect(spawnSync("bash", ["-n"], { input: script }).status, script).to.equal(0);
    }
  });
});
