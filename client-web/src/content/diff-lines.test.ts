import { expect } from "chai";
import { filesOf, linesOf, pairsOf, statOf } from "./diff-lines.ts";

const diff = `--- a/one.sql
+++ b/one.sql
@@ -3,4 +3,3 @@
 same\r
--- a comment
-old
+++ more
 end
\\ No newline at end of file
--- a/gone.txt
+++ /dev/null
@@ -1 +0,0 @@
-last
`;

describe("the app's diffs", () => {
  it("tell lines that look like headers from headers", () => {
    expect(filesOf(diff).map(({ path }) => path)).to.deep.equal(["one.sql", "gone.txt"]);
    expect(statOf(diff)).to.deep.equal({ added: 1, removed: 3 });
    expect(filesOf("no diff")).to.deep.equal([]);
  });

  it("number both sides, and pair what replaces what", () => {
    const rows = pairsOf(linesOf(filesOf(diff)[0].hunks[0].text));
    expect(
      rows.map(([left, right]) => [left?.before, left?.text, right?.after, right?.text]),
    ).to.deep.equal([
      [3, "same", 3, "same"],
      [4, "-- a comment", 4, "++ more"],
      [5, "old", undefined, undefined],
      [6, "end", 5, "end"],
    ]);
  });
});
