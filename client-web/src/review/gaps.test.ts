import { expect } from "chai";
import { structuredPatch } from "diff";
import { linesOf } from "../content/diff-lines.ts";
import { agreesWith, gapsOf, hunkIn, linesOfText } from "./gaps.ts";

const old = Array.from({ length: 40 }, (_, index) => `line ${index + 1}`);
const textOf = (lines, end) => lines.map((line) => line + end).join("");

describe("the lines around hunks", () => {
  it("make up the rest of both files, with their numbers", () => {
    for (const end of ["\n", "\r\n"]) {
      for (const place of [0, 3, 4, 22, 36, 37, 39]) {
        const now = old.toSpliced(place, 1).toSpliced(15, 1, "a", "b", "c");
        const patch = structuredPatch("", "", textOf(old, end), textOf(now, end), "", "", {
          context: 3,
        });
        const hunks = patch.hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
          text: `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${textOf(lines, "\n")}`,
        }));
        const read = linesOfText(textOf(now, end));
        const all = gapsOf(hunks, read.length)
          .flatMap((gap, index) => [hunkIn(gap, read, 0, gap.length), hunks[index] ?? []].flat())
          .flatMap(({ text }) => linesOf(text));
        const side = (name) =>
          all.filter((line) => line[name]).map((line) => [line[name], line.text]);
        expect(side("before")).to.deep.equal(old.map((text, index) => [index + 1, text]));
        expect(side("after")).to.deep.equal(now.map((text, index) => [index + 1, text]));
        expect([agreesWith(hunks, read), agreesWith(hunks, old)]).to.deep.equal([true, false]);
      }
    }
  });
});
