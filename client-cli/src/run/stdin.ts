// The prompt of a headless run: its operands, its stdin, or both.
import { fstatSync } from "node:fs";
import { type InputPart, MAX_PROMPT_BYTES, OrcaError, textOfInput } from "#protocol";
import { texts } from "#protocol/messages/cli/run";
import { note } from "../output.ts";

const SOCKET_WAIT_MS = 200;
const SILENCE_NOTICE_MS = 1000;

export interface Prompt {
  /** Empty when there is none. */
  input: InputPart[];
  /** Stdin is a socket that has been silent so far. */
  mayGrow: boolean;
}

const tooLarge = () =>
  new OrcaError(texts.promptTooLarge({ mebibytes: MAX_PROMPT_BYTES / 2 ** 20 }));

const fromStdin = (text: string): InputPart => ({ type: "context", source: "stdin", text });

async function decode(chunks: Buffer[]): Promise<string> {
  if (chunks.length === 0) return "";
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(Buffer.concat(chunks), "utf-8");
}

async function readToEnd(): Promise<string> {
  const say = () => note(texts.waitingForStdin());
  const notice = setTimeout(say, SILENCE_NOTICE_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_PROMPT_BYTES) throw tooLarge();
      chunks.push(chunk);
    }
  } finally {
    clearTimeout(notice);
  }
  return decode(chunks);
}

/** The wait counts from the start of the process, since the parent could write from then on. */
function speaksSoon(): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (hasSpoken: boolean) => {
      clearTimeout(timer);
      process.stdin.off("readable", onReadable);
      resolve(hasSpoken);
    };
    const onReadable = () => settle(true);
    const timer = setTimeout(
      () => setImmediate(settle, false),
      SOCKET_WAIT_MS - Math.min(process.uptime() * 1000, SOCKET_WAIT_MS - 10),
    );
    process.stdin.once("readable", onReadable);
  });
}

export async function readPrompt(
  operands: string[],
  { useStdin = true, isOptional = false } = {},
): Promise<Prompt> {
  const isDash = operands.length === 1 && operands[0] === "-";
  const given = isDash ? "" : operands.join(" ");
  const needsStdin = isDash || (operands.length === 0 && !isOptional);
  const stats = fstatSync(0);
  const isSource = isDash || stats.isFIFO() || stats.isFile() || stats.isSocket();
  const isSilent = useStdin && stats.isSocket() && !needsStdin && !(await speaksSoon());
  const piped = useStdin && isSource && !isSilent ? await readToEnd() : "";

  const input: InputPart[] = [{ type: "text", text: given || piped }];
  if (given && piped.trim()) input.push(fromStdin(piped));
  const text = textOfInput(input);
  if (Buffer.byteLength(text) > MAX_PROMPT_BYTES) throw tooLarge();
  if (!text.trim() && (!isOptional || operands.length > 0)) {
    throw new OrcaError(texts.emptyPrompt());
  }
  return { input: text.trim() ? input : [], mayGrow: isSilent };
}

/** Passes on what a silent socket says after all, a burst at a time. Returns the function that flushes. */
export function onLateInput(deliver: (part: InputPart) => void): () => void {
  let burst = "";
  const flush = () => {
    if (burst.trim()) deliver(fromStdin(burst));
    burst = "";
  };
  const pause = setTimeout(flush, SOCKET_WAIT_MS);
  process.stdin.setEncoding("utf8").on("end", flush).on("error", flush);
  process.stdin.on("data", (text: string) => {
    burst += text;
    if (burst.length > MAX_PROMPT_BYTES / 4) flush();
    pause.refresh();
  });
  process.stdin.resume();
  return flush;
}
