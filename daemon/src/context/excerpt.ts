import { cutMiddle } from "../base/text.ts";
import type { Message } from "../models/types.ts";

const MAX_MESSAGE_BYTES = 2000;

/** The start and the end of a conversation as one text, for a request that cannot hold it whole. */
export function excerptOf(messages: readonly Message[], maxBytes: number): string {
  const lines = messages.map((message) => {
    const calls = message.role === "assistant" ? message.toolCalls : [];
    const parts = [message.text, ...calls.map((call) => `${call.functionName} ${call.arguments}`)];
    return `[${message.role}] ${cutMiddle(parts.join("\n"), MAX_MESSAGE_BYTES)}`;
  });
  const [first = "", ...rest] = lines;
  const opening = cutMiddle(messages[0]?.text ?? first, maxBytes / 3);
  let left = maxBytes - Buffer.byteLength(opening);
  const from = rest.findLastIndex((line) => (left -= Buffer.byteLength(line)) < 0) + 1;
  const gap = from > 0 ? [`[${from} messages left out]`] : [];
  return [opening, ...gap, ...rest.slice(from)].join("\n\n");
}
