/**
 * Where `part` starts in `whole`, overlaps included. Both are texts, or both are lists of lines.
 * This is Knuth, Morris and Pratt's search: `indexOf` takes quadratic time on text that repeats.
 */
export function occurrences(whole: string | string[], part: string | string[]): number[] {
  /** For each length matched, how much of `part` is still matched once the next unit differs. */
  const fallback = new Int32Array(part.length + 1);
  const advance = (matched: number, unit: string | undefined) => {
    while (matched > 0 && part[matched] !== unit) matched = fallback[matched] ?? 0;
    return part[matched] === unit ? matched + 1 : 0;
  };
  for (let at = 1; at < part.length; at++) fallback[at + 1] = advance(fallback[at] ?? 0, part[at]);
  const starts = [];
  for (let at = 0, matched = 0; at < whole.length; at++) {
    matched = advance(matched, whole[at]);
    if (matched < part.length) continue;
    starts.push(at + 1 - matched);
    matched = fallback[matched] ?? 0;
  }
  return starts;
}
