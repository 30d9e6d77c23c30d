import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A text file as users save it: UTF-8, or whatever its byte order mark says. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, "utf-8");

/** Keeps the head and the tail of a text of more than `maxBytes`, and says how much lay between. */
export function cutMiddle(text: string, maxBytes: number, advice = ""): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const bytes = Buffer.from(text);
  const half = Math.floor(maxBytes / 2);
  // A cut inside a character decodes as U+FFFD.
  const head = bytes.toString("utf8", 0, half).replace(/\uFFFD$/, "");
  const tail = bytes.toString("utf8", bytes.length - half).replace(/^\uFFFD+/, "");
  return `${head}\n[${bytes.length - 2 * half} bytes left out.${advice && ` ${advice}`}]\n${tail}`;
}

export const nonEmptyLines = (text = ""): string[] => text.split("\n").filter(Boolean);

/** The JSON in a model's answer, which they like to wrap in a code fence. Throws if there is none. */
export const jsonIn = (answer: string): unknown =>
  JSON.parse(/^\s*```\w*\n([\s\S]*)```\s*$/.exec(answer)?.[1] ?? answer);

/** The text as one word of a shell command. */
export const shellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
