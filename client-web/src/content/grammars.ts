// The highlighter. It is heavy, so only `highlight-worker.ts` imports it, off the page's thread.
import hljs from "highlight.js/lib/common";

export interface Span {
  text: string;
  /** The class that colours it. */
  scope?: string;
}

const escapes: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };

/** The spans of each line. The library's HTML is read as text here, and never reaches the page. */
export function highlight(code: string, language: string): Span[][] | undefined {
  if (!hljs.getLanguage(language)) return undefined;
  const { value } = hljs.highlight(code, { language, ignoreIllegals: true });
  const lines: Span[][] = [[]];
  const scopes: string[] = [];
  for (const [piece, opened] of value.matchAll(/<span class="([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (opened !== undefined) scopes.push(opened);
    else if (piece === "</span>") scopes.pop();
    else if (piece === "\n") lines.push([]);
    else {
      const text = piece.replaceAll(/&([#\w]+);/g, (whole, name: string) => escapes[name] ?? whole);
      lines.at(-1)?.push({ text, scope: scopes.at(-1) });
    }
  }
  return lines;
}
