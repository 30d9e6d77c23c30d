import { Script, createContext } from "node:vm";
import { orUndefined } from "../../../base/or-undefined.ts";

/** A pattern that backtracks without end would otherwise stall every session. */
const MAX_MATCH_MS = 200;

function expressionOf(pattern: string): RegExp | undefined {
  // JavaScript lacks this flag of most other dialects.
  const source = pattern.replace(/^\(\?i\)/, "");
  return orUndefined(() => new RegExp(source, source === pattern ? "m" : "im"));
}

/** A model's pattern, which matches both as plain text and as a regular expression. */
export class Pattern {
  /** The regular expression took too long, and only the plain text is looked for now. */
  isTooSlow = false;
  private readonly expression;
  private readonly context = createContext();
  private readonly script = new Script("search()");

  constructor(private readonly source: string) {
    this.expression = expressionOf(source);
  }

  /** Where it first matches in each text, or -1. */
  placesIn(texts: string[]): number[] {
    const places = this.search(texts);
    return texts.map((text, index) => {
      const place = places[index] ?? -1;
      return place < 0 ? text.indexOf(this.source) : place;
    });
  }

  private search(texts: string[]): number[] {
    const { expression, context } = this;
    if (!expression || this.isTooSlow) return [];
    context.search = () => texts.map((text) => text.search(expression));
    try {
      return this.script.runInContext(context, { timeout: MAX_MATCH_MS }) as number[];
    } catch {
      this.isTooSlow = true;
      return [];
    }
  }
}
