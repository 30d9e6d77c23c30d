import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { policyBench } from "../../../tests/support/policy.ts";
import { rule } from "../../../tests/support/rules.ts";
import { englishOf } from "../base/phrases.ts";
import { matchesPath } from "../policy/rules.ts";
import { restrictionsIn } from "./project-rules.ts";

describe("the rules of a project that is not trusted", () => {
  const { workspace, places } = policyBench();
  const load = (patterns, tool = "read_file") => {
    const rules = patterns.map((pattern) => rule("deny", tool, pattern));
    writeFileSync(join(workspace, "config.toml"), rules.join(""));
    return restrictionsIn(workspace);
  };

  it("hold if their globs are plain, and are otherwise named in a warning", () => {
    const plain = ["**/secrets/**/*.{pem,key}", "*.[ch]", "a".repeat(200)];
    const intricate = ["+(a|aa)b", "[a]+b", "{1..9}", "{a,{b,c}}", "*\\(a", "a".repeat(201)];
    const { rules, warnings } = load([...plain, ...intricate]);
    expect(rules.map(({ pattern }) => pattern)).to.eql(plain);
    expect(warnings).to.have.length(intricate.length);
    expect(warnings.map(englishOf)[0]).to.include("+(a|aa)b is too intricate");
    expect(load(intricate, "bash").rules).to.have.length(intricate.length);
  });

  it("hold up to 4,000 characters of patterns", () => {
    const { rules, warnings } = load(Array(42).fill("a".repeat(100)));
    expect(rules).to.have.length(40);
    expect(warnings.map(englishOf).join()).to.include("skipped 2 of its rules");
  });

  // A matcher that backtracks would never end.
  it("judge a path of 4,000 characters, whatever their globs", () => {
    const worst = ["*a", "**/a/", "{*,*}", "*?", "*[a]", "{a,a}"].map(
      (piece) => `${piece.repeat(Math.floor(199 / piece.length))}b`,
    );
    const { rules } = load(worst);
    expect(rules).to.have.length(worst.length);
    const matching = (name) =>
      rules.filter((each) => matchesPath(each, join(workspace, name), places)).length;
    const [long, deep] = ["a".repeat(4000), "a/".repeat(2000)];
    expect([`b${long}`, `b/${deep}a`, `${long}b`, `${deep}b`].map(matching)).to.eql([0, 1, 4, 2]);
  });
});
