import { useMemo } from "preact/hooks";
import { Store, useStore } from "../ui/index.ts";
import type { Span, highlight } from "./grammars.ts";

/** Longer code stays plain, since colouring it would hold up the page. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;

const highlighter = new Store<typeof highlight | undefined>(undefined);

/** The spans of each line, once there are any. `language` may be a file's extension. */
export function useHighlight(code: string, language: string | undefined): Span[][] | undefined {
  const loaded = useStore(highlighter);
  return useMemo(() => {
    if (!language || code.length > MAX_HIGHLIGHTED_LENGTH) return undefined;
    // If it cannot be had, plain code will do.
    if (!loaded)
      import("./grammars.ts").then(
        (module) => highlighter.set(module.highlight),
        () => {},
      );
    return loaded?.(code, language);
  }, [loaded, code, language]);
}

export const languageOf = (path: string): string | undefined => /[^./\\]+$/.exec(path)?.[0];
