// Text as the terms that it is searched by.
const MAX_TERM_LENGTH = 40;
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]`;
const WORD_PART = String.raw`[\p{L}\p{N}\p{M}]`;
const WORD = `((?:(?=${UNSPACED})${WORD_PART})+)|(?:(?!${UNSPACED})${WORD_PART})+`;
const MAX_KNOWN_STEMS = 20_000;
/** V8 holds a longer word as a slice, which would keep its whole text in memory. */
const MAX_KNOWN_LENGTH = 12;

/** Folds case, accents and the common English endings. Terms need not be words, only agree. */
function findStem(word: string): string {
  const folded = word
    .normalize("NFKD")
    .replaceAll(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  const stem = folded
    .replace(/(?<=[a-z]{2})ie[sd]$/, "y")
    .replace(/(?<=[a-z]{2}[^s])s$/, "")
    .replace(/(?<=[a-z]{3})(ing|ed|e)$/, "");
  return stem.slice(0, MAX_TERM_LENGTH).toWellFormed();
}

const knownStems = new Map<string, string>();

/** Words repeat, and stemming is most of what indexing a text or cutting a snippet costs. */
function stemOf(word: string): string {
  if (word.length > MAX_KNOWN_LENGTH) return findStem(word);
  if (knownStems.size >= MAX_KNOWN_STEMS) knownStems.clear();
  const stem = knownStems.get(word) ?? findStem(word);
  knownStems.set(word, stem);
  return stem;
}

/** Scripts without spaces are searched by overlapping pairs of characters. */
const pairsIn = (characters: string[]) =>
  characters.slice(1).map((character, index) => `${characters[index]}${character}`);

export interface Word {
  /** Where it starts in the text. */
  index: number;
  /** What a query that holds this word asks for. */
  terms: string[];
  /** What else finds it: the parts of a camelCase name, or single characters. */
  parts: string[];
}

export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: word, 1: unspaced, index } of text.matchAll(new RegExp(WORD, "gu"))) {
    const characters = unspaced ? Array.from(word.normalize("NFKC")) : [];
    const humps = /[A-Z]/.test(word) ? word.split(/(?<=[a-z\d])(?=[A-Z])/) : [];
    if (characters.length > 1) yield { index, terms: pairsIn(characters), parts: characters };
    else if (unspaced) yield { index, terms: characters, parts: [] };
    else yield { index, terms: [stemOf(word)], parts: humps.length > 1 ? humps.map(stemOf) : [] };
  }
}

export const queryTermsOf = (text: string): string[] =>
  [...wordsIn(text)].flatMap(({ terms }) => terms);

export const indexTermsOf = (text: string): string[] =>
  [...wordsIn(text)].flatMap(({ terms, parts }) => terms.concat(parts));
