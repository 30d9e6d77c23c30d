import { expect } from "chai";
import fc from "fast-check";
import picomatch from "picomatch";
import { plainGlobTest } from "./plain-glob.ts";

const joined = (each, by, maxLength) =>
  fc.array(each, { minLength: 1, maxLength }).map((parts) => parts.join(by));

describe("a plain glob", () => {
  it("matches what picomatch does", () => {
    const atom = fc.constantFrom(
      "a",
      "b",
      ".c",
      "a*",
      "*b",
      "?",
      "[ab]",
      "[^a]",
      "{a,b*}",
      "{a/b,b}",
    );
    const name = joined(atom, "", 2).filter((each) => !each.includes("**"));
    const glob = joined(fc.oneof(name, fc.constantFrom("*", "**")), "/", 3);
    const path = joined(joined(fc.constantFrom("a", "b", ".c", "[ab]"), "", 2), "/", 4);
    const property = fc.property(
      glob,
      fc.array(path, { minLength: 20, maxLength: 20 }),
      (each, paths) => {
        // A rule always has both. Picomatch lets `a/**` match `a` itself, and `a*/**` not.
        fc.pre(!each.endsWith("**"));
        const globs = [each, `${each}/**`];
        const [ours, theirs] = [plainGlobTest(globs, false), picomatch(globs, { dot: true })];
        expect(paths.filter(ours)).to.eql(paths.filter((one) => theirs(one)));
      },
    );
    fc.assert(property, { seed: 15, numRuns: 300 });
  });

  it("takes escapes, absolute paths and either case", () => {
    expect(plainGlobTest(["/a \\(1\\)/\\*/**"], false)("/a (1)/*/b")).to.equal(true);
    expect(plainGlobTest(["**/*.PEM"], true)("/a/B.pem")).to.equal(true);
    expect(plainGlobTest(["**/*.PEM"], false)("/a/B.pem")).to.equal(false);
  });
});
