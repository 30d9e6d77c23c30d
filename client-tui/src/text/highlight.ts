import type { createEmphasize } from "emphasize";
import { type Line, printable, splitLines } from "./styled.ts";
import type { Color } from "./theme.ts";

/** Longer code is shown plain: highlighting it would hold up a frame. */
const MAX_HIGHLIGHTED_LENGTH = 40_000;

// untranslated: the highlighter's class names.
const scopes: [Color, string][] = [
  ["muted", "comment quote meta"],
  ["violet", "keyword selector-tag doctag"],
  ["success", "string regexp addition"],
  ["warning", "number literal symbol bullet variable template-variable"],
  ["blue", "title section name selector-id selector-class"],
  ["accent", "built_in type attr attribute subst"],
  ["danger", "deletion"],
];

// The highlighter returns one string, so scopes are marked in it with control characters,
// which printable text never holds.
const [OPEN, CLOSE] = ["\u0001", "\u0002"];
const marks = new RegExp(`(${OPEN}\\d|${CLOSE})`);
const sheet = Object.fromEntries(
  scopes.flatMap(([, names], index) =>
    names.split(" ").map((name) => [name, (text: string) => `${OPEN}${index}${text}${CLOSE}`]),
  ),
);

/** The grammars take long to load, so code is plain until the first that needs them has been seen. */
class Highlighter {
  /** Rows that were made before the grammars came are stale. */
  isLoaded = false;
  onLoad = () => {};
  private library: ReturnType<typeof createEmphasize> | undefined;
  private isWanted = false;

  /** One line for each line of `source`. `language` may be a file's extension. */
  lines(source: string, language: string | undefined): Line[] {
    const code = printable(source);
    if (language && code.length <= MAX_HIGHLIGHTED_LENGTH) {
      if (!this.isWanted) void this.load();
      if (this.library?.registered(language)) {
        return splitLines(spansOf(this.library.highlight(language, code, sheet).value));
      }
    }
    return splitLines([{ text: code }]);
  }

  private async load(): Promise<void> {
    this.isWanted = true;
    await new Promise(setImmediate);
    const { common, createEmphasize } = await import("emphasize");
    this.library = createEmphasize(common);
    this.isLoaded = true;
    this.onLoad();
  }
}

function spansOf(marked: string): Line {
  const line: Line = [];
  const open: (Color | undefined)[] = [];
  for (const part of marked.split(marks)) {
    if (part === CLOSE) open.pop();
    else if (part.startsWith(OPEN)) open.push(scopes[Number(part[1])]?.[0]);
    else if (part) line.push({ text: part, color: open.at(-1) });
  }
  return line;
}

export const highlighter = new Highlighter();
