// What of a journal can be searched, and the words round a match.
import { type SearchHit, type StoredEvent, textOfInput } from "#protocol";
import { wordsIn } from "../../../base/search-terms.ts";

const MAX_MESSAGE_LENGTH = 50_000;
const MAX_OUTPUT_LENGTH = 2000;
const SNIPPET_LENGTH = 160;
const SNIPPET_LEAD = 40;

export type Passage = Pick<SearchHit, "role" | "seq" | "at"> & { text: string };

const ends = (text: string, length: number) =>
  text.length <= length ? text : `${text.slice(0, length / 2)} … ${text.slice(-length / 2)}`;

export function passageOf({ type, payload, seq, at }: StoredEvent): Passage | undefined {
  const passage = (role: Passage["role"], text = "", length = MAX_MESSAGE_LENGTH) =>
    text ? { role, seq, at, text: ends(text, length) } : undefined;
  switch (type) {
    case "session.updated":
      return passage("title", payload.title);
    case "turn.started":
    case "turn.steered":
      return passage("user", textOfInput(payload.input));
    case "model.response.completed":
      return passage("assistant", payload.assistantContent);
    case "subagent.completed":
      return passage("assistant", payload.output);
    case "tool.call.requested":
      return passage("tool", payload.target, MAX_OUTPUT_LENGTH);
    case "tool.call.completed":
      return passage("tool", payload.output, MAX_OUTPUT_LENGTH);
    default:
      return undefined;
  }
}

/** The passage that holds most of the terms, cut to the words round the first of them. */
export function bestSnippet(
  passages: Passage[],
  wanted: Set<string>,
): (Omit<Passage, "text"> & { snippet: string }) | undefined {
  const [best] = passages
    .map((passage) => {
      const matches = [...wordsIn(passage.text)].flatMap(({ index, terms, parts }) =>
        [...terms, ...parts].filter((term) => wanted.has(term)).map((term) => ({ term, index })),
      );
      return { passage, first: matches[0], count: new Set(matches.map(({ term }) => term)).size };
    })
    .sort((a, b) => b.count - a.count);
  if (!best?.first) return undefined;
  const { text, ...place } = best.passage;
  const { term, index } = best.first;
  // A run without spaces is one word, and the match may lie deep inside it.
  const within = /\p{ASCII}/u.test(term) ? 0 : Math.max(0, text.slice(index).indexOf(term));
  const start = Math.max(0, index + within - SNIPPET_LEAD);
  const words = text.slice(start, start + SNIPPET_LENGTH).replaceAll(/\s+/g, " ");
  const [before, after] = [start > 0, start + SNIPPET_LENGTH < text.length];
  return {
    ...place,
    snippet: `${before ? "…" : ""}${words.trim()}${after ? "…" : ""}`.toWellFormed(),
  };
}
