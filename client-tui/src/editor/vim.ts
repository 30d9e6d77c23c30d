import type { Key } from "../terminal/keys.ts";
import type { TextBuffer } from "./buffer.ts";
import { type Motion, VimMotions } from "./vim-motions.ts";

const MAX_COUNT = 999;
/** A count, an operator with a count of its own, and a motion, a text object or a command. */
const grammar = /^([1-9]\d*)?(?:([dcy])([1-9]\d*)?)?(.*)$/u;
const shorthands: Record<string, string> = {
  x: "dl",
  X: "dh",
  D: "d$",
  C: "c$",
  s: "cl",
  S: "cc",
  Y: "yy",
};

/** Vim's normal mode over a buffer. In insert mode it only listens, to be able to repeat with `.`. */
export class Vim {
  mode: "insert" | "normal" = "insert";
  private pending = "";
  private register = { text: "", isLines: false };
  private lastChange: { keys: string; typed: string } | undefined;
  private readonly motions: VimMotions;

  constructor(private readonly buffer: TextBuffer) {
    this.motions = new VimMotions(buffer);
  }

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
      buffer.moveTo(this.motions.of(rest, count)?.to ?? buffer.cursor);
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
      I: this.motions.firstWord(),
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
      if (end === buffer.text.length) return true;
      buffer.replace(end, this.motions.firstWord(end + 1), " ");
      buffer.cursor = end;
    } else if (keys === "~") {
      const old = buffer.text.slice(buffer.cursor, insertAt.a);
      buffer.replace(
        buffer.cursor,
        insertAt.a,
        old === old.toUpperCase() ? old.toLowerCase() : old.toUpperCase(),
      );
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
    const object = this.motions.textObject(keys);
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
    if (keys === operator) return this.motions.of("j", count - 1) ?? this.motions.of("j", 0);
    if (keys !== "w" && keys !== "W") return this.motions.of(keys, count);
    const { cursor, text } = this.buffer;
    // `cw` leaves the space after the word, and `dw` never takes the line's end.
    if (operator === "c" && /\S/.test(text.charAt(cursor))) {
      return {
        to:
          this.motions.words(keys).filter(([, end]) => end > cursor)[count - 1]?.[1] ?? text.length,
      };
    }
    return { to: Math.min(this.motions.of(keys, count)?.to ?? cursor, this.buffer.lineEnd()) };
  }
}
