import { expect } from "chai";
import { linesOf } from "../content/diff-lines.ts";
import { anchorAt, lineFor, promptOf } from "./comments.ts";

const lines = linesOf("@@ -7,3 +7,3 @@\n }\n-old @secret.txt\n+new\n }\n");
const at = (index) => anchorAt("@a.ts", lines[index], lines);

describe("comments on a diff", () => {
  it("follow their line when it moves, and leave it when it changes", () => {
    const later = linesOf("@@ -7,3 +7,5 @@\n }\n-old @secret.txt\n+one\n+two\n+new\n }\n");
    expect(lineFor(at(2), later).after).to.equal(10);
    expect(lineFor(at(1), later).before).to.equal(8);
    expect(lineFor(at(0), later).after).to.equal(7);
    expect(lineFor(at(2), linesOf("@@ -8 +8 @@\n-new\n+newer\n"))).to.equal(undefined);
  });

  it("make a prompt in which only the user's words are typed", () => {
    const [, ...parts] = promptOf([
      { ...at(3), id: "a", text: "Saved", draft: "Still typing " },
      { ...at(1), id: "b", text: "Why?" },
      { ...at(2), id: "c", text: "", draft: " " },
    ]);
    expect(parts).to.deep.equal([
      { type: "context", source: "@a.ts:8 (removed)", text: " }\n-old @secret.txt" },
      { type: "text", text: "Why?" },
      { type: "context", source: "@a.ts:9", text: " }\n-old @secret.txt\n+new\n }" },
      { type: "text", text: "Still typing" },
    ]);
  });
});
