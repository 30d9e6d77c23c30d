// Characters that a model cannot tell apart: kinds of spaces, quotes and dashes, and Unicode forms.
import { diffArrays } from "diff";
import { literalRegExp } from "#protocol";

const families = {
  " ": "\u00A0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000",
  "'": "\u2018\u2019\u201A\u201B\u02BC\u2032\u00B4",
  '"': "\u201C\u201D\u201E\u201F\u2033",
  "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
};

const DIFF_TIMEOUT_MS = 250;

/** The same for all texts that look alike. */
export const plainForm = (text: string): string =>
  Object.entries(families).reduce(
    (plainer, [plain, others]) => plainer.replaceAll(new RegExp(`[${others}]`, "g"), plain),
    text.normalize("NFC").replaceAll(/\p{Default_Ignorable_Code_Point}/gu, ""),
  );

/** ASCII words, and single characters with their marks. Look-alike texts split alike. */
const tokensOf = (text: string): string[] =>
  text.match(/\w+(?!\p{M})|.[\p{M}\u1160-\u11FF]*/gsu) ?? [];

export interface Folded {
  text: string;
  /** Where an offset in `text` lay before the folding. */
  original: (offset: number) => number;
}

/**
 * Gives the function that spells every look-alike of the characters in `quoted` in one way.
 * That function works on texts in the form that `toUnits` makes.
 */
export function folderFor(quoted: string, toUnits: (text: string) => string) {
  const spellings = new Map<string, string>();
  for (const token of new Set(tokensOf(quoted))) {
    const composed = token.normalize("NFC");
    for (const form of [token, token.normalize("NFD")])
      if (form !== composed) spellings.set(toUnits(form), toUnits(composed));
  }
  for (const [plain, others] of Object.entries(families))
    for (const other of others) spellings.set(toUnits(other), plain);
  const longestFirst = [...spellings.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(literalRegExp).join("|"), "g");

  return (units: string): Folded => {
    const shifts: { from: number; by: number }[] = [];
    let by = 0;
    const text = units.replace(pattern, (found: string, at: number) => {
      const plain = spellings.get(found) ?? found;
      const from = at - by + plain.length;
      by += found.length - plain.length;
      shifts.push({ from, by });
      return plain;
    });
    const original = (offset: number) => {
      let [low, high] = [0, shifts.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((shifts[middle]?.from ?? 0) <= offset) low = middle + 1;
        else high = middle;
      }
      return offset + (shifts[low - 1]?.by ?? 0);
    };
    return { text, original };
  };
}

/** `newText`, with what it shares with `oldText` spelt as in `actual`, a look-alike of `oldText`. */
export function respell(newText: string, oldText: string, actual: string): string {
  if (actual === oldText) return newText;
  const [quoted, own] = [tokensOf(oldText), tokensOf(actual)];
  const parts =
    quoted.length === own.length &&
    diffArrays(quoted, tokensOf(newText), { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return respellLines(newText, oldText, actual);
  let index = 0;
  return parts
    .flatMap(({ added, removed, value, count }) => {
      if (added) return value;
      index += count;
      return removed ? [] : own.slice(index - count, index);
    })
    .join("");
}

/** For texts that are too long to compare word by word. */
function respellLines(newText: string, oldText: string, actual: string): string {
  const ownLines = actual.split("\n");
  const own = new Map(oldText.split("\n").map((line, index) => [line, ownLines[index]]));
  return newText
    .split("\n")
    .map((line) => own.get(line) ?? line)
    .join("\n");
}
