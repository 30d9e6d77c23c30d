// Appends the changes that calls made to the root session's journal.
import type { Payload } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Turn } from "../../../turn/turn.ts";
import { branchOf } from "./branch.ts";
import type { Author } from "./tracker.ts";

const ITEMS_PER_EVENT = 1000;
const MAX_UNCOVERED_NAMES = 50;

export class Records {
  private readonly warnings = new WeakMap<object, Set<string>>();

  constructor(private readonly sessions: Sessions) {}

  /** A subagent that works between its root's turns adds to the last one. */
  authorOf(callId: string, turn: Turn): Author {
    const { state } = this.sessions.get(turn.sessionId).root;
    return {
      sessionId: state.id,
      turnId: (state.turn ?? state.lastTurn)?.turnId ?? turn.id,
      turnStartedAt: (state.turn ?? turn.journal.state.turn)?.startedAt ?? Date.now(),
      callId,
      branch: branchOf(state.workspace),
    };
  }

  journalOf({ sessionId }: Author) {
    return this.sessions.exists(sessionId) ? this.sessions.get(sessionId).journal : undefined;
  }

  append(author: Author, found: Omit<Payload<"changes.recorded">, keyof Author>): void {
    const { turnId, callId, branch } = author;
    const { edits, hidden, git, spares, commits, uncovered, ...marks } = found;
    const lengths = [edits, hidden, git, spares, uncovered.slice(0, 1)].map(
      (list) => list?.length ?? 0,
    );
    for (let at = 0; at < Math.max(...lengths); at += ITEMS_PER_EVENT) {
      const part = <Item>(list: Item[] = []) =>
        at < list.length ? list.slice(at, at + ITEMS_PER_EVENT) : undefined;
      this.journalOf(author)?.append("changes.recorded", {
        turnId,
        callId,
        branch,
        edits: part(edits) ?? [],
        hidden: part(hidden),
        git: part(git),
        spares: part(spares),
        commits: part(commits),
        uncovered: at === 0 ? uncovered.slice(0, MAX_UNCOVERED_NAMES) : [],
        ...marks,
      });
    }
  }

  giveUp(author: Author, cause: Phrase): void {
    const { turnId, callId } = author;
    const gap = { turnId, callId, edits: [], uncovered: [], lost: true };
    this.journalOf(author)?.append("changes.recorded", gap);
    this.warnOnce(author, undoMessages.notRecorded({ cause }));
  }

  /** Gives whether it is the first time. */
  warnOnce(author: Author, message: Phrase): boolean {
    const journal = this.journalOf(author);
    const given = (journal && this.warnings.get(journal)) ?? new Set<string>();
    if (!journal || given.has(englishOf(message))) return false;
    journal.append("warning", { message });
    this.warnings.set(journal, given.add(englishOf(message)));
    return true;
  }
}
