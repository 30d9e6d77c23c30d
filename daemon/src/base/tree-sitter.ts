import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";

export type SyntaxNode = TreeSitter.Node;

/**
 * Parses a text and hands its root to `read`. Nodes are freed when that returns.
 * It throws once it has taken `timeoutMs`.
 */
export type Parse = <Value>(
  text: string,
  read: (root: SyntaxNode) => Value,
  timeoutMs?: number,
) => Value;

const PACKAGE = "@vscode/tree-sitter-wasm";
const parsers = new Map<string, Promise<Parse>>();
let runtime: Promise<typeof TreeSitter> | undefined;

async function loadRuntime(): Promise<typeof TreeSitter> {
  // Optimising a grammar's huge lexer takes V8 over a second and 25 MB, and parses no faster.
  // Node.js 24 does not derive the other two flags from the first.
  setFlagsFromString("--liftoff-only --no-wasm-tier-up --no-wasm-dynamic-tiering");
  const library = createRequire(import.meta.url)(PACKAGE) as typeof TreeSitter;
  await library.Parser.init();
  return library;
}

async function load(grammar: string): Promise<Parse> {
  const { Language, Parser } = await (runtime ??= loadRuntime());
  const file = createRequire(import.meta.url).resolve(
    `${PACKAGE}/wasm/tree-sitter-${grammar}.wasm`,
  );
  const language = await Language.load(file);
  const parser = new Parser().setLanguage(language);
  return (text, read, timeoutMs = Infinity) => {
    const deadline = performance.now() + timeoutMs;
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) {
      // Or the next text would be taken for the rest of this one.
      parser.reset();
      throw new Error(`The ${grammar} parser gave no result.`);
    }
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}

/** The parser of one of the package's grammars, such as `bash` or `python`. Loaded once. */
export function parserFor(grammar: string): Promise<Parse> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}

export const childrenOf = (node: SyntaxNode): SyntaxNode[] =>
  node.namedChildren.filter((child) => child !== null);
