import { type Phrase, englishOf } from "../base/phrases.ts";
import { defineProjection } from "../journal/projection.ts";
import type { Turn } from "./turn.ts";

const warned = defineProjection<Set<string>>({
  initial: () => new Set(),
  apply(messages, event) {
    if (event.type === "warning") messages.add(event.payload.message);
  },
});

/** For problems that are found anew in every turn, such as a broken file. A subagent's root has told them. */
export function warnOnce(turn: Turn, problems: Phrase[]): void {
  if (turn.journal.state.parentId) return;
  for (const problem of problems) {
    if (!turn.journal.project(warned).has(turn.secrets.mask(englishOf(problem))))
      turn.warn(problem);
  }
}
