// How full the window is: the provider's last count, and an estimate for what has come since.
import { textOfInput } from "#protocol";
import { turnMessages } from "#protocol/messages/daemon/turns";
import type { Phrase } from "../../../base/phrases.ts";
import { conversationOf } from "../../../context/conversation.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";

/** On the low side for prose and code, so that estimates err toward compacting early. */
export const BYTES_PER_TOKEN = 3.5;

const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

interface Size {
  tokens: number;
  /** Of the system prompt and the tool list. */
  frozen: number;
  /** What the last compaction left. Another one gains little until the conversation has grown. */
  afterCompaction: number;
  /** Of what waits for the next request, and so outlasts a compaction. */
  unsent: number;
}

const projection = defineProjection<Size>({
  initial: () => ({ tokens: 0, frozen: 0, afterCompaction: 0, unsent: 0 }),
  apply(size, { type, payload }) {
    const addUnsent = (text: string) => {
      size.tokens += tokensIn(text);
      size.unsent += tokensIn(text);
    };
    switch (type) {
      case "context.frozen": {
        const frozen = tokensIn(JSON.stringify(payload));
        size.tokens += frozen - size.frozen;
        size.frozen = frozen;
        break;
      }
      case "turn.started":
      case "turn.steered":
        return addUnsent(textOfInput(payload.input));
      case "context.noted":
        return addUnsent(payload.text);
      case "model.request.started":
        size.unsent = 0;
        break;
      case "model.response.completed":
        size.tokens += [payload.assistantContent, payload.assistantReasoning]
          .concat(payload.toolCalls.map((call) => call.arguments))
          .reduce((sum, text) => sum + tokensIn(text), 0);
        break;
      case "tool.call.completed":
        size.tokens += tokensIn(payload.output);
        break;
      case "context.updated":
        // Some servers report no usage.
        if (payload.usedTokens > 0) size.tokens = payload.usedTokens + size.unsent;
        break;
      case "context.compacted":
        size.afterCompaction = size.frozen + tokensIn(payload.handoff);
        size.tokens = size.afterCompaction + size.unsent;
        break;
    }
  },
});

export const sizeOf = (journal: Journal): Size => journal.project(projection);

/** Names what takes the most room, for when compacting cannot help. */
export function largestPartOf(journal: Journal): Phrase {
  const { frozen, messages } = conversationOf(journal);
  const { turn } = journal.state;
  const tokensOfPrompt = tokensIn(textOfInput(turn?.input ?? []));
  const tokensOfMessages = messages.reduce((sum, { text }) => sum + tokensIn(text), 0);
  const parts = [
    {
      name: turnMessages.partRequest(),
      tokens: tokensOfPrompt,
      advice: turnMessages.adviceRequest(),
    },
    {
      name: turnMessages.partSystemPrompt(),
      tokens: tokensIn(frozen?.system ?? ""),
      advice: turnMessages.adviceSystemPrompt(),
    },
    {
      name: turnMessages.partTools(),
      tokens: tokensIn(JSON.stringify(frozen?.tools ?? [])),
      advice: turnMessages.adviceTools(),
    },
    {
      name: turnMessages.partAttachments(),
      tokens: tokensOfMessages - tokensOfPrompt,
      advice: turnMessages.adviceAttachments(),
    },
  ];
  const { name, tokens, advice } = parts.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  return turnMessages.largestPart({ name, tokens, advice });
}
