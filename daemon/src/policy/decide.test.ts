import { join } from "node:path";
import { expect } from "chai";
import fc from "fast-check";
import { policyBench } from "../../../tests/support/policy.ts";
import { placesOf } from "./places.ts";
import { exactGlob, exactPattern, matchesPath, matchesWildcards, rulesOf } from "./rules.ts";
import { visibilityFor } from "./visibility.ts";

describe("the policy", () => {
  const {
    root,
    home,
    workspace,
    places,
    setupOf,
    allow,
    prompt,
    deny,
    judge,
    inEachMode,
    file,
    expectAll,
  } = policyBench();

  it("follows the table of modes", () => {
    const rows = [
      [file("read", "../outside/a"), "allow allow allow allow"],
      [file("read", "../home/.ssh/id"), "ask ask ask allow"],
      [file("read", "../home/.orca/skills/a.md"), "allow allow allow allow"],
      [file("write", "a"), "deny ask allow allow"],
      [file("write", "../outside/a"), "deny ask ask allow"],
      [file("write", ".git/hooks/a"), "deny ask ask allow"],
      [file("write", ".orca/config.toml"), "deny ask ask allow"],
      [file("write", ".mcp.json"), "deny ask ask allow"],
      [{ action: "network" }, "ask ask allow allow"],
      [{ action: "network", local: true }, "allow allow allow allow"],
      [{ action: "agent" }, "deny ask allow allow"],
      [{ action: "agent", childMode: "plan" }, "allow ask allow allow"],
      [{ action: "agent", childMode: "full-auto" }, "deny deny deny allow"],
      [{ action: "write" }, "deny ask allow allow"],
      [{ action: "write", risk: "It is destructive." }, "deny ask ask allow"],
    ];
    for (const [intent, verdicts] of rows)
      expect(inEachMode("tool", intent), JSON.stringify(intent)).to.equal(verdicts);
  });

  it("lets the file tools write scratch files, and says where", () => {
    const inTemp = (workspaceFolder) => ({
      places: placesOf({
        ...setupOf([], workspaceFolder),
        env: { HOME: home, TMPDIR: join(root, "temp") },
      }),
    });
    const verdicts = (path, folder = workspace) =>
      inEachMode("write_file", file("write", path), inTemp(folder));
    expect(verdicts("../temp/x/check.c")).to.equal("deny ask allow allow");
    for (const path of [
      "../outside/a",
      "../temp/x/.git/config",
      "../temp/orca-0/a",
      "../temp/tmux-0/a",
    ])
      expect(verdicts(path), path).to.equal("deny ask ask allow");
    expect(verdicts("../temp/neighbour/a", join(root, "temp/repo"))).to.equal("deny ask ask allow");
    expect(judge("write_file", file("write", "../outside/a"), inTemp(workspace)))
      .to.have.property("reason")
      .that.includes(`Scratch files can go in ${join(root, "temp")}.`);
  });

  it("asks for the network once secrets were read", () => {
    expect(inEachMode("web_fetch", { action: "network" }, { sawSecrets: true })).to.equal(
      "ask ask ask allow",
    );
  });

  it("refuses what the model did not ask for, where it would have asked", () => {
    const incidental = { action: "network", incidental: true };
    expect(inEachMode("browser", incidental, {})).to.equal("deny deny allow allow");
  });

  it("takes no home folder for a workspace", async () => {
    const atHome = { places: { ...placesOf(setupOf([], home)), temp: [] } };
    expect(judge("edit", file("write", "../home/a"), atHome).verdict).to.equal("ask");
    await expectAll("ask", ["touch a"], atHome);
    await expectAll("allow", ["ls"], atHome);
  });

  it("lets the strictest rule win, in every mode", () => {
    const write = file("write", "docs/a.md");
    const rules = [allow("docs/**", "edit")];
    expect(inEachMode("edit", write, { rules })).to.equal("deny allow allow allow");
    expect(inEachMode("edit", write, { rules: [...rules, prompt("*.md", "edit")] })).to.equal(
      "deny ask ask ask",
    );
    expect(inEachMode("edit", write, { rules: [...rules, deny("docs", "write_file")] })).to.equal(
      "deny deny deny deny",
    );
  });

  it("covers an MCP server by its name alone", () => {
    const rules = [deny(undefined, "mcp__db")];
    expect(judge("mcp__db__query", { action: "read" }, { rules }).verdict).to.equal("deny");
    expect(judge("mcp__db2__query", { action: "read" }, { rules }).verdict).to.equal("allow");
  });

  it("applies a rule with a folder only there", () => {
    const rules = [root, workspace, `${workspace}2`].map((folder) => ({ ...allow("x"), folder }));
    expect(rulesOf(setupOf(rules))).to.deep.equal(rules.slice(0, 2));
  });

  it("leaves restricted files and credential stores out of searches", () => {
    const setup = setupOf([deny("secrets/**", "read_file"), prompt("*.pem", "read_file")]);
    const shown = (roots, path) =>
      visibilityFor(setup, { tool: "grep", mode: "auto-edit", roots })(join(root, path));
    const paths = ["repo/a", "repo/secrets/a", "repo/x/a.pem", "home/.ssh/id"];
    expect(paths.map((path) => shown([root], path))).to.deep.equal([true, false, false, false]);
    expect(shown([join(home, ".ssh")], "home/.ssh/id")).to.equal(true);
  });

  it("saves patterns that match one text or path and no other", () => {
    const name = fc.string({
      unit: fc.constantFrom(..."ab*?[]{}()!+@|,$^ -\"'".split("")),
      minLength: 1,
      maxLength: 6,
    });
    const isExact = fc.property(name, name, (one, other) => {
      const matches = (text) => [
        matchesWildcards(exactPattern(one), text),
        matchesPath(allow(exactGlob(join(workspace, one))), join(workspace, text), places),
      ];
      expect(matches(one)).to.deep.equal([true, true]);
      expect(matches(other)).to.deep.equal([one === other, one === other]);
    });
    fc.assert(isExact, { seed: 1, numRuns: 1000 });
  });
});
