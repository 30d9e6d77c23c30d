// Finds the documents that hold every term of a query. The work is bounded, and done in slices.
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { TermIndex } from "./term-index.ts";

const PAGE = 250;
/** Documents are tried newest first, until this many match or this many have been tried. */
const [MAX_MATCHES, MAX_TRIED] = [1000, 25_000];
const MAX_COMPLETIONS = 8;
const SHORTEST_PREFIX = 3;
const COMPLETION_WEIGHT = 0.5;

/** A word of the query: any of its terms satisfies it, and the first is the exact one. */
export interface Clause {
  terms: string[];
  /** Estimated from how far back the newest holders reach. */
  holderCount: number;
}

function holderCountOf(index: TermIndex, term: string): number {
  const ids = index.holders(term, PAGE);
  const oldest = ids[PAGE - 1];
  return oldest ? (PAGE * index.lastId) / (index.lastId - oldest + 1) : ids.length;
}

/** Rarest first. */
export const clausesOf = (index: TermIndex, words: string[]): Clause[] =>
  words
    .map((word) => {
      const mayBeCutShort = word === words.at(-1) && word.length >= SHORTEST_PREFIX;
      const terms = [word, ...(mayBeCutShort ? index.completions(word, MAX_COMPLETIONS) : [])];
      const holderCount = terms.reduce((sum, term) => sum + holderCountOf(index, term), 0);
      return { terms, holderCount };
    })
    .sort((a, b) => a.holderCount - b.holderCount);

function scoreOf(index: TermIndex, id: number, clauses: Clause[]): number {
  let score = 0;
  for (const { terms, holderCount } of clauses) {
    const [exact = "", ...longer] = terms;
    const weight =
      index.weightIn(id, exact) ||
      COMPLETION_WEIGHT * Math.max(0, ...longer.map((term) => index.weightIn(id, term)));
    if (weight === 0) return 0;
    score += (weight / 100) * Math.log(1 + index.lastId / holderCount);
  }
  return score;
}

/** Best first and, among equals, newest first. */
export async function rank(
  index: TermIndex,
  clauses: Clause[],
  accepts: (id: number) => boolean,
): Promise<{ id: number; score: number }[]> {
  const scores = new Map<number, number>();
  let tried = 0;
  for (const term of clauses[0]?.terms ?? []) {
    let belowId: number | undefined = Infinity;
    while (belowId !== undefined && scores.size < MAX_MATCHES && tried < MAX_TRIED) {
      const ids = index.holders(term, PAGE, belowId);
      for (const id of ids) {
        const score = scoreOf(index, id, clauses);
        if (score > 0 && accepts(id)) scores.set(id, score);
      }
      tried += ids.length;
      belowId = ids[PAGE - 1];
      await letOthersRun();
    }
  }
  return Array.from(scores, ([id, score]) => ({ id, score })).sort(
    (a, b) => b.score - a.score || b.id - a.id,
  );
}
