// The highlighter's thread. The page imports this module too, for its address alone.
import type { Span } from "./grammars.ts";

export interface Job {
  id: number;
  code: string;
  language: string;
}
export interface Coloured {
  id: number;
  lines: Span[][] | undefined;
}

export const address = import.meta.url;

if (typeof document === "undefined") {
  const grammars = import("./grammars.ts");
  addEventListener("message", ({ data: { id, code, language } }: MessageEvent<Job>) => {
    void grammars
      .then(({ highlight }) => highlight(code, language))
      // Plain code will do.
      .catch(() => undefined)
      .then((lines) => postMessage({ id, lines } satisfies Coloured, {}));
  });
}
