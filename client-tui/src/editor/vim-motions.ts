import type { TextBuffer } from "./buffer.ts";

const words = { small: /[\p{L}\p{N}\p{M}_]+|[^\p{L}\p{N}\p{M}_\s]+/gu, big: /\S+/g };
const opposites: Record<string, string> = { f: "F", F: "f", t: "T", T: "t" };

export interface Motion {
  to: number;
  takes?: "last" | "lines";
}

/** The first `wanted` from `start` on, in a direction, that no `other` on the way has paired with. */
function unpaired(
  text: string,
  start: number,
  step: 1 | -1,
  wanted: string,
  other: string,
): number {
  for (let [at, depth] = [start, 0]; at >= 0 && at < text.length; at += step) {
    if (text[at] === wanted && depth-- === 0) return at;
    if (text[at] === other && at !== start) depth++;
  }
  return -1;
}

/** Where vim's motions and text objects lead from the cursor. They move nothing. */
export class VimMotions {
  private lastFind: { how: string; character: string } | undefined;

  constructor(private readonly buffer: TextBuffer) {}

  of(keys: string, count: number): Motion | undefined {
    const { buffer } = this;
    const { cursor, text } = buffer;
    const [start, end] = [buffer.lineStart(), buffer.lineEnd()];
    const repeated = (step: (at: number) => number) => {
      let at = cursor;
      for (let done = 0; done < count; done++) at = step(at);
      return at;
    };
    const inColumn = (at: number): Motion => {
      const offset = Math.min(buffer.lineStart(at) + cursor - start, buffer.lineEnd(at));
      const splitsPair = /[\udc00-\udfff]/.test(text.charAt(offset));
      return { to: offset - Number(splitsPair), takes: "lines" };
    };
    switch (keys) {
      case "h":
        return { to: repeated((at) => Math.max(start, buffer.before(at))) };
      case "l":
      case " ":
        return { to: repeated((at) => Math.min(end, buffer.after(at))) };
      case "j":
        if (count > 0 && end === text.length) return undefined;
        return inColumn(repeated((at) => Math.min(text.length, buffer.lineEnd(at) + 1)));
      case "k":
        if (start === 0) return undefined;
        return inColumn(repeated((at) => Math.max(0, buffer.lineStart(at) - 1)));
      case "0":
        return { to: start };
      case "^":
        return { to: this.firstWord() };
      case "$":
        return { to: end };
      case "gg":
        return { to: 0, takes: "lines" };
      case "G":
        return { to: buffer.lineStart(text.length), takes: "lines" };
      case "w":
      case "W":
        return {
          to: this.words(keys).filter(([from]) => from > cursor)[count - 1]?.[0] ?? text.length,
        };
      case "b":
      case "B":
        return {
          to:
            this.words(keys)
              .filter(([from]) => from < cursor)
              .at(-count)?.[0] ?? 0,
        };
      case "e":
      case "E": {
        const word = this.words(keys).filter(([, to]) => to > buffer.after())[count - 1];
        return { to: buffer.before(word?.[1] ?? text.length), takes: "last" };
      }
      case ";":
      case ",": {
        if (!this.lastFind) return undefined;
        const { how, character } = this.lastFind;
        return this.find(keys === ";" ? how : (opposites[how] ?? how), character, count);
      }
      default:
        if (!/^[fFtT]./u.test(keys)) return undefined;
        this.lastFind = { how: keys.charAt(0), character: keys.slice(1) };
        return this.of(";", count);
    }
  }

  private find(how: string, character: string, count: number): Motion | undefined {
    const { buffer } = this;
    const isForward = how === "f" || how === "t";
    let at = buffer.cursor;
    for (let done = 0; done < count; done++) {
      at = isForward
        ? buffer.text.indexOf(character, at + 1)
        : buffer.text.slice(0, at).lastIndexOf(character);
      if (at < buffer.lineStart() || at > buffer.lineEnd()) return undefined;
    }
    if (isForward) return { to: how === "t" ? buffer.before(at) : at, takes: "last" };
    return { to: how === "T" ? buffer.after(at) : at };
  }

  textObject(keys: string): [from: number, to: number] | undefined {
    const [, reach, kind] = /^([ia])(.)$/.exec(keys) ?? [];
    const { cursor, text } = this.buffer;
    if (!kind) return undefined;
    if (kind === "w" || kind === "W") {
      const word = this.words(kind).find(([from, to]) => from <= cursor && cursor < to);
      return word && [word[0], word[1] + Number(reach === "a" && text[word[1]] === " ")];
    }
    const [open, close] =
      ["()", "[]", "{}", "<>", '""', "''", "``"].find((pair) => pair.includes(kind)) ?? "";
    if (!open || !close) return undefined;
    const from = unpaired(text, cursor, -1, open, close);
    const to =
      open === close ? text.indexOf(close, from + 1) : unpaired(text, from, 1, close, open);
    if (from < 0 || to < 0) return undefined;
    return reach === "a" ? [from, to + 1] : [from + 1, to];
  }

  words(key: string): [from: number, to: number][] {
    const pattern = key === key.toLowerCase() ? words.small : words.big;
    return Array.from(this.buffer.text.matchAll(pattern), (word) => [
      word.index,
      word.index + word[0].length,
    ]);
  }

  firstWord(at = this.buffer.cursor): number {
    const start = this.buffer.lineStart(at);
    return start + this.buffer.text.slice(start, this.buffer.lineEnd(at)).search(/\S|$/);
  }
}
