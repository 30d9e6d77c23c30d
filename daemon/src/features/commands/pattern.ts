import { Script, createContext } from "node:vm";

/** A pattern that backtracks without end would otherwise stall every session. */
const MAX_MATCH_MS = 200;

/** Tests texts for a model's pattern, as plain text and as a regular expression. */
export function matcherOf(pattern: string): (text: string) => boolean {
  const context = createContext({ pattern, text: "" });
  let test: Script | undefined = new Script("new RegExp(pattern, 'm').test(text)");
  return (text) => {
    if (text.includes(pattern)) return true;
    context.text = text;
    try {
      return test?.runInContext(context, { timeout: MAX_MATCH_MS }) === true;
    } catch {
      // It is no regular expression, or too slow a one.
      test = undefined;
      return false;
    }
  };
}
