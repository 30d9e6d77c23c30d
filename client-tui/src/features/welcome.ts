import type { Extension } from "../app/extension.ts";
import { accent, indent, muted, pad } from "../text/styled.ts";

const tips = [
  ["/plan", "Look first, and propose a plan"],
  ["/resume", "Go back to an earlier session"],
  ["/attach", "See every session on this machine"],
  ["shift+tab", "Change what runs without asking"],
] as const;

/** Where to begin, for as long as the transcript is empty. */
export const welcome: Extension = {
  tail: ({ session }) =>
    session.transcript.items.length > 0
      ? []
      : indent(tips.map(([key, use]) => [...pad([accent(key)], 11), muted(use)])),
};
