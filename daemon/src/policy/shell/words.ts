import { type SyntaxNode, childrenOf } from "../../base/tree-sitter.ts";

/** One argument of a command. */
export interface Word {
  /** As it was written. */
  source: string;
  /** Without quotes and escapes. Expansions stay as written, and the home folder is `~`. */
  text: string;
  /** `pattern`: the shell may turn it into file names. `computed`: only running it would tell. */
  kind: "literal" | "pattern" | "computed";
}

/** Stands for the arguments that `xargs` and the like add. */
export const unknownWord: Word = { source: "", text: "", kind: "computed" };

/** Not by identity, since a script may have come from another thread. */
export const isUnknown = ({ source, kind }: Word): boolean => kind === "computed" && !source;

/** The folder that a command runs in. */
export const here: Word = { source: ".", text: ".", kind: "literal" };

export function wordOf(node: SyntaxNode): Word {
  const source = node.text;
  const word = (text: string, kind: Word["kind"] = "literal") => ({ source, text, kind });
  switch (node.type) {
    case "word":
    case "number": {
      const bare = source.replaceAll(/\\./gs, "");
      const text = source.replaceAll(/\\(.)/gs, "$1");
      if (bare.includes("$") || /^~[^/]/.test(bare)) return word(text, "computed");
      return word(text, /[*?[]/.test(bare) ? "pattern" : "literal");
    }
    case "raw_string":
      return word(source.slice(1, -1));
    case "ansi_c_string":
      return word(source.slice(2, -1), source.includes("\\") ? "computed" : "literal");
    case "string": {
      const text = source
        .slice(1, -1)
        .replace(/^\$(HOME\b|\{HOME\})/, "~")
        .replaceAll(/\\([$`"\\])|\\\n/g, "$1");
      return word(text, childrenOf(node).some(isComputed) ? "computed" : "literal");
    }
    case "command_name":
    case "concatenation": {
      const nodes = node.children.filter((child) => child !== null);
      const parts = nodes.map(wordOf);
      const text = parts.map((part) => part.text).join("");
      const hasBraces = nodes.some((part) => part.text === "{") && /\{.*(,|\.\.).*\}/s.test(text);
      const has = (kind: Word["kind"]) => parts.some((part) => part.kind === kind);
      if (hasBraces || has("computed")) return word(text, "computed");
      return word(text, has("pattern") ? "pattern" : "literal");
    }
    default:
      return isHome(node) ? word("~") : word(source, "computed");
  }
}

const isHome = (node: SyntaxNode) => node.text === "$HOME" || node.text === "${HOME}";

const isComputed = (part: SyntaxNode, index: number) =>
  part.type !== "string_content" && !(index === 0 && isHome(part) && startsString(part));

const startsString = (part: SyntaxNode) => part.startIndex === (part.parent?.startIndex ?? 0) + 1;

/** The program's name without its folder: `/usr/bin/git` and `\git` are both `git`. */
export const programOf = (words: Word[]): string => words[0]?.text.split("/").at(-1) ?? "";

export const textOf = (words: Word[]): string => words.map((word) => word.text).join(" ");

export const isOption = (word: Word): boolean => word.text.startsWith("-") && word.text !== "-";

/** Drops the leading options, and the values of those that `valued` matches. */
export function afterOptions(args: Word[], valued?: RegExp): Word[] {
  let index = 0;
  for (let word; (word = args[index]) && isOption(word);) {
    index += valued?.test(word.text) ? 2 : 1;
    if (word.text === "--") break;
  }
  return args.slice(index);
}

const valuedGlobalOptions =
  /^(-[CcnF]|--(git-dir|work-tree|namespace|config-env|prefix|cwd|dir|filter|workspace|context|host|registry))$/;

/** The arguments from the subcommand on: `git -C app push -f` gives `push -f`. */
export const fromSubcommand = (words: Word[]): Word[] =>
  afterOptions(
    // Rustup's `+nightly`.
    words.slice(words[1]?.text.startsWith("+") ? 2 : 1),
    programOf(words) === "npm" ? /^(-w|--(workspace|prefix|registry))$/ : valuedGlobalOptions,
  );
