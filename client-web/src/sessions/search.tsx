// Finding sessions by what was typed.
import { searchTranscripts } from "#protocol/actions/session-list";
import { literalRegExp } from "#protocol/core";
import { useApp, useRequest } from "../app/index.ts";

const TYPING_PAUSE_MS = 150;
const MAX_HITS = 50;

export const wordsOf = (query: string): string[] => query.toLowerCase().match(/\S+/g) ?? [];

export function hasWords(text: string, words: string[]): boolean {
  const lower = text.toLowerCase();
  return words.every((word) => lower.includes(word));
}

export function useTranscriptHits(query: string, cwd: string | undefined) {
  const { client } = useApp();
  return useRequest(
    async (signal) => {
      if (query) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      return signal.aborted ? [] : searchTranscripts(client, query, { cwd, limit: MAX_HITS });
    },
    [query, cwd],
  );
}

export function Marked({ text, words }: { text: string; words: string[] }) {
  if (words.length === 0) return <>{text}</>;
  const parts = text.split(new RegExp(`(${words.map(literalRegExp).join("|")})`, "i"));
  return <>{parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}</>;
}
