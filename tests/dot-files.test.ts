// What a real sandbox shows of a home.
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsLinux, needsProgram } from "./support/processes.ts";
import { bash, call, inOrder } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

describe("the home's dot files", () => {
  for (const backend of ["bubblewrap", "Landlock"]) {
    it(`are hidden under ${backend}, while tools and git's settings work`, async function () {
      needsLinux(this);
      if (backend === "bubblewrap") needsProgram(this, "bwrap");
      const logins = [
        ".bashrc",
        ".config/shipit/login",
        ".shipit/login",
        ".config/git/credentials",
      ];
      const world = await createWorld({
        files: { "look.sh": `cd; cat ${logins.join(" ")} dotfiles/bashrc; shipit; git config a.b` },
        script: inOrder(bash("sh look.sh"), call("read_file", { path: "~/.bashrc" })),
      });
      const at = (name) => join(world.home, name);
      world.write(at("dotfiles/git/config"), "[include]\npath = ~/.work/git.inc\n");
      world.write(at(".work/git.inc"), "[a]\nb = included\n");
      mkdirSync(at(".config"));
      symlinkSync("../dotfiles/git", at(".config/git"));
      symlinkSync("dotfiles/bashrc", at(".bashrc"));
      for (const name of logins) world.write(at(name), "LOGIN-MATERIAL\n");
      world.write(at(".shipit/bin/shipit"), "#!/bin/sh\ncat ~/.shipit/lib/greeting\n");
      world.write(at(".shipit/lib/greeting"), "shipped\n");
      chmodSync(at(".shipit/bin/shipit"), 0o755);
      const path = backend === "Landlock" ? pathWithoutBubblewrap() : world.env.PATH;

      const { of } = await world.exec(["go"], { env: { PATH: `${at(".shipit/bin")}:${path}` } });
      expect(world.results()[0]).to.include("shipped\nincluded");
      expect(of("approval.requested")).to.have.length(1);
      expect(world.steps().at(-1).text).not.to.include("LOGIN-MATERIAL");
    });
  }
});
