import type { SyntaxNode } from "../../base/tree-sitter.ts";

/**
 * The grammar stumbles over a `$` that starts no expansion, as in `sed s/a$/b/` and `grep a$|wc`.
 * With a backslash before it, it means the same to the shell.
 */
export function withDollarsEscaped(source: string, root: SyntaxNode): string {
  const errors = new Set(root.descendantsOfType("ERROR").map((node) => node?.startIndex));
  return source.replaceAll(/(?<![$\\])\$(?=[/|;&),.])/g, (dollar, at: number) =>
    errors.has(at) ? "\\$" : dollar,
  );
}
