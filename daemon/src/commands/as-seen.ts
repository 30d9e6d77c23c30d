// Terminal output as a person would have seen it.
import { inert } from "#protocol";

/* oxlint-disable no-control-regex */
/** Titles, links and the like, whose text is not shown. */
const stringSequences = /\x1b[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const movesInLine = /(\r|\x08|\x1b\[\d*[GK])/;
/* oxlint-enable no-control-regex */

export const withoutEscapes = (text: string): string => inert(text.replaceAll(stringSequences, ""));

/** What is left of a line that redraws itself, as a progress bar does. */
function finalForm(line: string): string {
  const cells: string[] = [];
  let column = 0;
  for (const [index, part] of line.split(movesInLine).entries()) {
    const amount = Number.parseInt(part.slice(2)) || 0;
    if (index % 2 === 0) for (const character of withoutEscapes(part)) cells[column++] = character;
    else if (part === "\r") column = 0;
    else if (part === "\b") column = Math.max(0, column - 1);
    else if (part.endsWith("G")) column = Math.min(Math.max(0, amount - 1), cells.length);
    else if (amount === 0) cells.length = column;
    else cells.fill(" ", 0, amount === 1 ? column : undefined);
  }
  return cells.join("").trimEnd();
}

export function asSeen(output: string): string {
  const text = output.replaceAll("\r\n", "\n");
  if (!movesInLine.test(text)) return withoutEscapes(text);
  return text
    .split("\n")
    .map((line) => (movesInLine.test(line) ? finalForm(line) : withoutEscapes(line)))
    .join("\n");
}
