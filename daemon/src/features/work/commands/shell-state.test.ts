import { expect } from "chai";
import { shellStateAdvice } from "./shell-state.ts";

describe("advice on a shell's state", () => {
  it("is given for a command that only sets it", async () => {
    for (const script of [
      "cd",
      "cd 'my app' 2>/dev/null || exit 1",
      "# set up\ncd api && . .venv/bin/activate; export PATH=$(pwd)/bin:$PATH",
      "source ~/.nvm/nvm.sh && nvm use",
      "conda activate ml",
      'eval "$(pyenv init -)"',
      "A=1 B=2",
      "unset A",
      "alias ll='ls -l'",
      "set -e",
      "deactivate",
      "f() { ls; }",
    ])
      expect(await shellStateAdvice(script), script).to.include("will not last");
  });

  it("names workdir only for a change of folder", async () => {
    expect(await shellStateAdvice("cd api")).to.include("workdir");
    expect(await shellStateAdvice("export A=1")).to.not.include("workdir");
  });

  it("is not given for one that does or prints something", async () => {
    for (const script of [
      "cd api && npm test",
      "A=1 make",
      "export A=1; echo $A",
      "export",
      "export -p",
      "set | grep A",
      "ulimit -n",
      "alias ll",
      "cdk deploy",
      "./cd",
      "nvm ls",
      "true",
    ])
      expect(await shellStateAdvice(script), script).to.equal(undefined);
  });
});
