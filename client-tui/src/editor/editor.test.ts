import { expect } from "chai";
import fc from "fast-check";
import { widthOf } from "../text/styled.ts";
import { TextBuffer } from "./buffer.ts";
import { bufferRows, moveByRow } from "./layout.ts";
import { applyReadlineKey } from "./readline.ts";
import { Vim } from "./vim.ts";

/** In these texts `|` is the cursor. */
function bufferOf(marked) {
  const buffer = new TextBuffer();
  [buffer.text, buffer.cursor] = [marked.replace("|", ""), marked.indexOf("|")];
  return buffer;
}
const shown = ({ text, cursor }) => `${text.slice(0, cursor)}|${text.slice(cursor)}`;
const keyOf = (name) => (Array.from(name).length === 1 ? { name, text: name } : { name });

function edited(marked, names) {
  const buffer = bufferOf(marked);
  for (const name of names) applyReadlineKey(buffer, keyOf(name));
  return buffer;
}

/** Starts in normal mode. `⎋` is Esc. */
function inVim(marked, keys) {
  const buffer = bufferOf(marked);
  const vim = new Vim(buffer);
  vim.mode = "normal";
  for (const character of keys) {
    const key = keyOf(character === "⎋" ? "escape" : character);
    if (!vim.onKey(key)) applyReadlineKey(buffer, key);
  }
  return buffer;
}

const texts = fc.string({
  unit: fc.constantFrom("a", "b", " ", ".", "(", ")", "\n", "你", "🚀", "e\u0301"),
});
const isSound = ({ text, cursor }) =>
  cursor >= 0 &&
  cursor <= text.length &&
  text.isWellFormed() &&
  text.slice(0, cursor).isWellFormed();

describe("the editor", () => {
  for (const [before, keys, after] of [
    ["one two|", "ctrl+w", "one |"],
    ["src/a.ts|", "alt+backspace", "src/a.|"],
    ["one |two", "ctrl+k ctrl+a ctrl+y", "two|one "],
    ["a\nb c|", "ctrl+u", "a\n|"],
    ["one two|", "alt+b alt+b alt+d", "| two"],
    ["a👨‍👩‍👧|", "backspace", "a|"],
    ["|e\u0301x", "right delete", "e\u0301|"],
    ["one|", "ctrl+w ctrl+_", "one|"],
  ]) {
    it(`turns ${JSON.stringify(before)} into ${JSON.stringify(after)} on ${keys}`, () =>
      expect(shown(edited(before, keys.split(" ")))).to.equal(after));
  }

  it("steps over a paste's label, and deletes it whole", () => {
    const buffer = bufferOf("a [Pasted #1]|");
    buffer.atoms = () => ["[Pasted #1]"];
    applyReadlineKey(buffer, keyOf("left"));
    expect(shown(buffer)).to.equal("a |[Pasted #1]");
    applyReadlineKey(buffer, keyOf("delete"));
    expect(shown(buffer)).to.equal("a |");
  });

  it("keeps the column, in cells, when it moves between rows", () => {
    const buffer = bufferOf("你好世界\nabcd|ef");
    expect(moveByRow(buffer, 40, -1)).to.equal(true);
    expect(shown(buffer)).to.equal("你好|世界\nabcdef");
    expect(moveByRow(buffer, 40, -1)).to.equal(false);
  });

  it("never splits a character, and undoes back to where it began", () => {
    const names =
      "left right home end alt+b alt+f backspace delete ctrl+w alt+backspace alt+d ctrl+u ctrl+k ctrl+y x 🚀";
    fc.assert(
      fc.property(
        texts,
        texts,
        fc.array(fc.constantFrom(...names.split(" "))),
        (start, end, keys) => {
          const buffer = edited(`${start}|${end}`, keys);
          expect(isSound(buffer)).to.equal(true);
          for (const _ of keys) buffer.undo();
          expect(buffer.text).to.equal(start + end);
        },
      ),
      { seed: 5, numRuns: 500 },
    );
  });

  it("lays any text out within its width, with the caret in sight", () => {
    fc.assert(
      fc.property(texts, texts, fc.integer({ min: 3, max: 12 }), (start, end, width) => {
        const rows = bufferRows(bufferOf(`${start}|${end}`), width, 2);
        expect(Math.max(...rows.map(widthOf))).to.be.at.most(width);
        expect(rows.flat().filter(({ isCaret }) => isCaret)).to.have.length(1);
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});

describe("vim mode", () => {
  for (const [before, keys, after] of [
    ["|one two three", "2w", "one two |three"],
    ["|one two", "e", "on|e two"],
    ["one tw|o", "b", "one |two"],
    ["|one two", "$", "one tw|o"],
    ["|one two three", "d2w", "|three"],
    ["|one two", "cwsix⎋", "si|x two"],
    ["|one two three", "dw.", "|three"],
    ["|a b", "cwx⎋w.", "x |x"],
    ["a\n|b\nc", "dd", "a\n|c"],
    ["a\n|b", "dd", "|a"],
    ["|a\nb", "yyjp", "a\nb\n|a"],
    ["a\n|b", "dj", "a\n|b"],
    ["|a\nb", "dk", "|a\nb"],
    ["|ab", "xp", "b|a"],
    ["a\n|\nb", "x", "a\n|\nb"],
    ["f(a, |b) c", "ci(x⎋", "f(|x) c"],
    ["f(g(a), |b)", "di(", "f(|)"],
    ["f(|a, g(b))", "di(", "f(|)"],
    ['say "h|i" now', 'da"', "say | now"],
    ["|a.b.c", "dt.", "|.b.c"],
    ["|a.b.c", "2f.D", "a.|b"],
    ["|a.b.c", "f.;", "a.b|.c"],
    ["|a", "ob⎋Oc⎋", "a\n|c\nb"],
    ["|a\n  b", "J", "a| b"],
    ["|one", "Atwo⎋u", "on|e"],
    ["|🚀a", "rb", "|ba"],
    ["|ab", "~", "A|b"],
    ["a\nb\n|c", "dgg", "|"],
  ]) {
    it(`turns ${JSON.stringify(before)} into ${JSON.stringify(after)} on ${keys}`, () =>
      expect(shown(inVim(before, keys))).to.equal(after));
  }

  it("keeps the cursor inside the text and every character whole, whatever is typed", () => {
    const keys = fc.string({
      unit: fc.constantFrom(...Array.from("hjklwbe0$^dcyxXpPuiaoOJrftgG2.;~(⎋⎋🚀")),
      size: "medium",
    });
    fc.assert(
      fc.property(texts, keys, (text, typed) => isSound(inVim(`|${text}`, typed))),
      { seed: 5, numRuns: 1000 },
    );
  });
});
