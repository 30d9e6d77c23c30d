import type { Key } from "../terminal/keys.ts";
import type { TextBuffer } from "./buffer.ts";

const MAX_COUNT = 999;
/** A count, an operator with a count of its own, and a motion, a text object or a command. */
const grammar = /^([1-9]\d*)?(?:([dcy])([1-9]\d*)?)?(.*)$/u;
const words = { small: /[\p{L}\p{N}\p{M}_]+|[^\p{L}\p{N}\p{M}_\s]+/gu, big: /\S+/g };
const shorthands: Record<string, string> = {
  x: "dl",
  X: "dh",
  D: "d$",
  C: "c$",
  s: "cl",
  S: "cc",
  Y: "yy",
};

interface Motion {
  to: number;
  takes?: "last" | "lines";
}

/** Vim's normal mode over a buffer. In insert mode it only listens, to be able to repeat with `.`. */
export class Vim {
  mode: "insert" | "normal" = "insert";
  private pending = "";
  private register = { text: "", isLines: false };
  private lastChange: { keys: string; typed: string } | undefined;

  constructor(private readonly buffer: TextBuffer) {}

  /** Returns whether the key was used. */
  onKey(key: Key): boolean {
    if (key.name === "escape") {
      if (this.mode === "normal") return this.takePending() !== "";
      this.leaveInsert();
      return true;
    }
    if (this.mode === "insert") {
      if (this.lastChange && key.name === "backspace")
        this.lastChange.typed = this.lastChange.typed.slice(0, -1);
      else if (this.lastChange) this.lastChange.typed += key.text ?? "";
      return false;
    }
    if (key.text === undefined || key.name === "paste") return false;
    this.run(this.takePending() + key.text);
    return true;
  }

  /** A new prompt starts in insert mode. */
  reset(): void {
    [this.mode, this.pending, this.lastChange] = ["insert", "", undefined];
  }

  private takePending(): string {
    const { pending } = this;
    this.pending = "";
    return pending;
  }

  private leaveInsert(): void {
    this.mode = "normal";
    this.buffer.moveTo(Math.max(this.buffer.lineStart(), this.buffer.before()));
  }

  private run(keys: string): void {
    const { buffer } = this;
    const [, first = "", operator, second, rest = ""] = grammar.exec(keys) ?? [];
    const count = Math.min(MAX_COUNT, Number(first || 1) * Number(second ?? 1));
    if (rest === "" || (operator ? /^[fFtTgia]$/ : /^[fFtTgr]$/).test(rest)) {
      this.pending = keys;
      return;
    }
    if (!operator && shorthands[rest]) return this.run(first + shorthands[rest]);
    if (keys === ".") return this.repeat();
    const before = buffer.text;
    if (operator) this.operate(operator, rest, count);
    else if (!this.command(rest, count))
      buffer.moveTo(this.motion(rest, count)?.to ?? buffer.cursor);
    if (this.mode === "insert" || (buffer.text !== before && rest !== "u"))
      this.lastChange = { keys, typed: "" };
    if (this.mode === "normal" && buffer.cursor === buffer.lineEnd()) this.leaveInsert();
  }

  private repeat(): void {
    const change = this.lastChange;
    if (!change) return;
    this.run(change.keys);
    if (this.mode === "insert") {
      this.buffer.insert(change.typed);
      this.leaveInsert();
    }
    this.lastChange = change;
  }

  private command(keys: string, count: number): boolean {
    const { buffer } = this;
    const [start, end, next] = [buffer.lineStart(), buffer.lineEnd(), buffer.after()];
    const insertAt = {
      i: buffer.cursor,
      a: Math.min(end, next),
      I: this.firstWord(),
      A: end,
      o: end,
      O: start,
    };
    if (keys in insertAt) {
      buffer.moveTo(insertAt[keys as keyof typeof insertAt]);
      if (keys === "o" || keys === "O") buffer.insert("\n");
      if (keys === "O") buffer.cursor = start;
      this.mode = "insert";
    } else if (keys === "u") {
      for (let step = 0; step < count; step++) buffer.undo();
    } else if (keys === "p" || keys === "P") {
      const { text, isLines } = this.register;
      const at = keys === "p" ? (isLines ? end : insertAt.a) : isLines ? start : buffer.cursor;
      const piece = isLines ? (keys === "p" ? `\n${text}` : `${text}\n`) : text;
      buffer.replace(at, at, piece.repeat(count));
      buffer.cursor = isLines ? at + Number(keys === "p") : buffer.before();
    } else if (keys === "J") {
      if (end < buffer.text.length) buffer.replace(end, this.firstWord(end + 1), " ");
    } else if (keys.startsWith("r")) {
      if (next > end) return true;
      buffer.replace(buffer.cursor, next, keys.slice(1));
      buffer.cursor = buffer.before();
    } else {
      return false;
    }
    return true;
  }

  private operate(operator: string, keys: string, count: number): void {
    const { buffer } = this;
    const object = this.textObject(keys);
    if (object) buffer.cursor = object[0];
    const motion: Motion | undefined = object
      ? { to: object[1] }
      : this.operand(operator, keys, count);
    if (!motion) return;
    let [from, to] = [Math.min(buffer.cursor, motion.to), Math.max(buffer.cursor, motion.to)];
    const isLines = motion.takes === "lines";
    if (isLines) [from, to] = [buffer.lineStart(from), buffer.lineEnd(to)];
    if (motion.takes === "last") to = buffer.after(to);
    this.register = { text: buffer.text.slice(from, to), isLines };
    if (operator === "y") return isLines ? undefined : buffer.moveTo(from);
    if (isLines && operator === "d") {
      if (to < buffer.text.length) to++;
      else from = Math.max(0, from - 1);
    }
    buffer.cursor = from;
    buffer.removeTo(to);
    if (isLines) buffer.cursor = buffer.lineStart();
    if (operator === "c") this.mode = "insert";
  }

  private operand(operator: string, keys: string, count: number): Motion | undefined {
    if (keys === operator) return this.motion("j", count - 1);
    if (keys !== "w" && keys !== "W") return this.motion(keys, count);
    const { cursor, text } = this.buffer;
    // `cw` leaves the space after the word, and `dw` never takes the line's end.
    if (operator === "c" && /\S/.test(text.charAt(cursor))) {
      return {
        to: this.words(keys).filter(([, end]) => end > cursor)[count - 1]?.[1] ?? text.length,
      };
    }
    return { to: Math.min(this.motion(keys, count)?.to ?? cursor, this.buffer.lineEnd()) };
  }

  private motion(keys: string, count: number): Motion | undefined {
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
        return inColumn(repeated((at) => Math.min(text.length, buffer.lineEnd(at) + 1)));
      case "k":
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
      default:
        return /^[fFtT]./u.test(keys) ? this.find(keys.charAt(0), keys.slice(1), count) : undefined;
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

  private textObject(keys: string): [from: number, to: number] | undefined {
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
    const from = text.lastIndexOf(open, cursor);
    const to = text.indexOf(close, Math.max(cursor, from + 1));
    if (from < 0 || to < 0) return undefined;
    return reach === "a" ? [from, to + 1] : [from + 1, to];
  }

  private words(key: string): [from: number, to: number][] {
    const pattern = key === key.toLowerCase() ? words.small : words.big;
    return Array.from(this.buffer.text.matchAll(pattern), (word) => [
      word.index,
      word.index + word[0].length,
    ]);
  }

  private firstWord(at = this.buffer.cursor): number {
    const start = this.buffer.lineStart(at);
    return start + this.buffer.text.slice(start, this.buffer.lineEnd(at)).search(/\S|$/);
  }
}
