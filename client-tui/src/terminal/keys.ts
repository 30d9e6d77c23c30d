// Raw terminal input to keys. blessed's own parser loses pastes, modifiers and emoji.

/**
 * `name` is a key with its modifiers, such as `a`, `enter`, `ctrl+shift+o` or `alt+up`, or one of
 * `paste`, `wheelup`, `wheeldown`, `focus`, `blur`, `background:dark` and `background:light`.
 */
export interface Key {
  name: string;
  /** What it types, if anything. */
  text?: string;
}

const ESC = "\u001b";
const [PASTE_START, PASTE_END] = [`${ESC}[200~`, `${ESC}[201~`];
/** How long a lone ESC may still be the start of a sequence. */
const ESCAPE_WAIT_MS = 25;
/** How long the rest of a sequence or of a paste may take to arrive. */
const SEQUENCE_WAIT_MS = 500;
const PASTE_WAIT_MS = 5000;

const byFinal: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  M: "enter",
  I: "focus",
  O: "blur",
  Z: "shift+tab",
};
const byNumber: Record<number, string> = {
  1: "home",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
};
const byCode: Record<number, string> = {
  8: "backspace",
  9: "tab",
  13: "enter",
  27: "escape",
  127: "backspace",
  57414: "enter",
};

/* oxlint-disable no-control-regex */
const sequence =
  /^\u001b(?:\[M[^]{3}|\[(?!M)[0-?]*[ -/]*[@-~]|O[A-Z]|\]\d[^\u0007\u001b]*(?:\u0007|\u001b\\))/;
const unfinishedSequence = /^\u001b(?:\[M[^]{0,2}|\[[0-?]*|O|\](?:\d[^\u0007\u001b]*\u001b?)?)?$/;
/** Several lines in one read, from a terminal that does not mark pastes. Nobody types that fast. */
const unmarkedPaste = /^(?=[^]*[\r\n][^\r\n])[^\u0000-\u0008\u000b\u000c\u000e-\u001f\u007f]{4,}$/;
/* oxlint-enable no-control-regex */

function withModifiers(name: string, parameter = 1): Key {
  const bits = parameter - 1;
  const prefix = (bits & 4 ? "ctrl+" : "") + (bits & 2 ? "alt+" : "") + (bits & 1 ? "shift+" : "");
  return { name: prefix + name };
}

/** A key of the kitty protocol or of xterm's modifyOtherKeys. */
function codedKey(code: number, parameter = 1): Key | undefined {
  const named = byCode[code];
  if (named) return withModifiers(named, parameter);
  if (code < 32 || (code >= 0xd800 && code <= 0xf8ff) || code > 0x10ffff) return undefined;
  const character = String.fromCodePoint(code);
  if ((parameter - 1) & 0b111110) return withModifiers(character.toLowerCase(), parameter);
  const text = (parameter - 1) & 1 ? character.toUpperCase() : character;
  return { name: text, text };
}

function wheel(button: number): Key | undefined {
  const direction = button & 0b11000011;
  return direction === 64
    ? { name: "wheelup" }
    : direction === 65
      ? { name: "wheeldown" }
      : undefined;
}

function keyOfSequence(body: string): Key | undefined {
  if (body.startsWith("]")) {
    const rgb = /^\]11;rgba?:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/.exec(body)?.slice(1);
    const brightness = rgb?.reduce((sum, hex) => sum + Number.parseInt(hex, 16), 0) ?? 0;
    return rgb && { name: brightness > 384 ? "background:light" : "background:dark" };
  }
  if (body.startsWith("[M")) return wheel(body.charCodeAt(2) - 32);
  if (body.startsWith("[<")) return wheel(Number.parseInt(body.slice(2)));
  const final = body.slice(-1);
  const [first = 0, modifiers, third = 0] = body
    .slice(1, -1)
    .split(";")
    .map((parameter) => Number.parseInt(parameter) || undefined);
  if (final === "u") return codedKey(first, modifiers);
  if (final === "~" && first === 27) return codedKey(third, modifiers);
  const name = final === "~" ? byNumber[first] : byFinal[final];
  return name ? withModifiers(name, modifiers) : undefined;
}

function keyOfCharacter(character: string): Key {
  const code = character.charCodeAt(0);
  const named = byCode[code];
  if (named) return { name: named };
  if (code < 32) return { name: `ctrl+${String.fromCharCode(code + 64).toLowerCase()}` };
  return { name: character, text: character };
}

const pasted = (text: string): Key => ({ name: "paste", text: text.replaceAll(/\r\n?/g, "\n") });

export class KeyParser {
  private pending = "";
  private paste: string[] | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly emit: (key: Key) => void) {}

  feed(chunk: string): void {
    clearTimeout(this.timer);
    if (!this.paste && !this.pending && unmarkedPaste.test(chunk)) return this.emit(pasted(chunk));
    this.pending += chunk;
    while (this.pending && (this.paste ? this.readPaste(this.paste) : this.readKey()));
    if (!this.paste && !this.pending) return;
    const keyWait = this.pending.length > 2 ? SEQUENCE_WAIT_MS : ESCAPE_WAIT_MS;
    this.timer = setTimeout(() => this.giveUp(), this.paste ? PASTE_WAIT_MS : keyWait).unref();
  }

  private take(length: number): string {
    const taken = this.pending.slice(0, length);
    this.pending = this.pending.slice(length);
    return taken;
  }

  /** Returns whether it got further. */
  private readPaste(parts: string[]): boolean {
    const end = this.pending.indexOf(PASTE_END);
    // The end marker may be split between two reads.
    parts.push(this.take(end < 0 ? Math.max(0, this.pending.length - PASTE_END.length) : end));
    if (end < 0) return false;
    this.take(PASTE_END.length);
    this.paste = undefined;
    this.emit(pasted(parts.join("")));
    return true;
  }

  private readKey(): boolean {
    if (unfinishedSequence.test(this.pending)) return false;
    const hasAlt = this.pending.startsWith(ESC) && !sequence.test(this.pending);
    if (hasAlt) this.take(1);
    const whole = sequence.exec(this.pending)?.[0];
    if (hasAlt && this.pending.startsWith(ESC) && !/^.[[O][A-D]$/.test(whole ?? "")) {
      this.emit({ name: "escape" });
      return true;
    }
    const raw = this.take(whole?.length ?? ((this.pending.codePointAt(0) ?? 0) > 0xffff ? 2 : 1));
    if (raw === PASTE_START) this.paste = [];
    const key = whole ? keyOfSequence(raw.slice(1)) : keyOfCharacter(raw);
    if (key) this.emit(hasAlt ? { name: `alt+${key.name}` } : key);
    return true;
  }

  private giveUp(): void {
    const [rest, parts] = [this.take(Infinity), this.paste];
    this.paste = undefined;
    if (parts) this.emit(pasted(parts.join("") + rest));
    else if (rest.length <= 2)
      this.emit({ name: rest === ESC ? "escape" : `alt+${rest.slice(1)}` });
  }
}
