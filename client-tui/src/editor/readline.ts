import type { Key } from "../terminal/keys.ts";
import type { TextBuffer } from "./buffer.ts";

const word = /[\p{L}\p{N}\p{M}_]/u;

const edits: [keys: string, edit: (buffer: TextBuffer) => unknown][] = [
  ["left ctrl+b", (buffer) => buffer.moveTo(buffer.before())],
  ["right ctrl+f", (buffer) => buffer.moveTo(buffer.after())],
  ["home ctrl+a", (buffer) => buffer.moveTo(buffer.lineStart())],
  ["end ctrl+e", (buffer) => buffer.moveTo(buffer.lineEnd())],
  ["alt+b alt+left ctrl+left", (buffer) => buffer.moveTo(buffer.wordStart(word))],
  ["alt+f alt+right ctrl+right", (buffer) => buffer.moveTo(buffer.wordEnd(word))],
  ["backspace shift+backspace ctrl+h", (buffer) => buffer.removeTo(buffer.before())],
  ["delete ctrl+d", (buffer) => buffer.removeTo(buffer.after())],
  ["ctrl+w", (buffer) => buffer.killTo(buffer.wordStart(/\S/))],
  ["alt+backspace ctrl+backspace", (buffer) => buffer.killTo(buffer.wordStart(word))],
  ["alt+d ctrl+delete", (buffer) => buffer.killTo(buffer.wordEnd(word))],
  ["ctrl+u", (buffer) => buffer.killTo(Math.min(buffer.lineStart(), buffer.before()))],
  ["ctrl+k", (buffer) => buffer.killTo(Math.max(buffer.lineEnd(), buffer.after()))],
  ["ctrl+y", (buffer) => buffer.insert(buffer.killed)],
  ["ctrl+_ ctrl+- ctrl+/ ctrl+shift+- ctrl+shift+_", (buffer) => buffer.undo()],
];
const editByKey = new Map(
  edits.flatMap(([keys, edit]) => keys.split(" ").map((name) => [name, edit] as const)),
);

/** Types the key, or does what it does in a shell. Returns false if it means nothing there. */
export function applyReadlineKey(buffer: TextBuffer, key: Key): boolean {
  const edit = editByKey.get(key.name);
  if (edit) edit(buffer);
  else if (key.text !== undefined) buffer.insert(key.text);
  return edit !== undefined || key.text !== undefined;
}
