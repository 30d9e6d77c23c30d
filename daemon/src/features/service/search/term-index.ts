// An inverted index in the store, so that a search reads little and keeps nothing in memory.
// A document is one turn, or a stretch of a long one.
import type { Steps } from "../../../base/steps.ts";
import { indexTermsOf } from "../../../base/search-terms.ts";
import { LAST_KEY_PART, type Store } from "../../../store/store.ts";
import type { Passage } from "./passages.ts";

const roleWeights = { title: 3, user: 2, assistant: 1, tool: 0.5 };
/** BM25's constants, and a fixed stand-in for the mean length, so that weights never go stale. */
const [K1, B, USUAL_LENGTH] = [1.2, 0.5, 300];

export interface Document {
  sessionId: string;
  seqs: number[];
}

export class TermIndex {
  /** By term and document: how much the term weighs there, in hundredths. */
  private readonly weights;
  private readonly documents;
  /** By session and document: its terms, to find them again when the session is deleted. */
  private readonly terms;
  private knownLastId: number | undefined;

  constructor(store: Store) {
    this.weights = store.table<number>("search");
    this.documents = store.table<Document>("search-documents");
    this.terms = store.table<string>("search-terms");
  }

  /** Ids rise with time, so the last is about the number of documents. */
  get lastId(): number {
    if (this.knownLastId === undefined) {
      const [last] = this.documents.range({ reverse: true, limit: 1 });
      this.knownLastId = Number(last?.key[0] ?? 0);
    }
    return this.knownLastId;
  }

  add(sessionId: string, passages: Passage[]): void {
    const id = (this.knownLastId = this.lastId + 1);
    const frequencies = new Map<string, number>();
    let length = 0;
    for (const { text, role } of passages) {
      for (const term of indexTermsOf(text)) {
        frequencies.set(term, (frequencies.get(term) ?? 0) + roleWeights[role]);
        length++;
      }
    }
    const damping = K1 * (1 - B + (B * length) / USUAL_LENGTH);
    for (const [term, frequency] of frequencies)
      this.weights.put([term, id], Math.ceil((100 * frequency) / (frequency + damping)));
    this.documents.put([id], { sessionId, seqs: passages.map(({ seq }) => seq) });
    this.terms.put([sessionId, id], [...frequencies.keys()].join(" "));
  }

  /** Removes one of a session's committed documents at each step. */
  *remove(sessionId: string): Steps<void> {
    for (const { key, value: terms } of this.terms.range({ prefix: [sessionId] })) {
      const id = Number(key[1]);
      for (const term of terms.split(" ")) this.weights.remove([term, id]);
      this.documents.remove([id]);
      this.terms.remove(key);
      yield;
    }
  }

  document(id: number): Document | undefined {
    return this.documents.get([id]);
  }

  weightIn(id: number, term: string): number {
    return this.weights.get([term, id]) ?? 0;
  }

  /** The documents that hold a term, newest first. */
  holders(term: string, limit: number, belowId = Infinity): number[] {
    const from = [term, Math.min(belowId - 1, this.lastId)];
    const rows = this.weights.range({ prefix: [term], from, reverse: true, limit });
    return Array.from(rows, ({ key }) => Number(key[1]));
  }

  /** The longer terms that begin with `prefix`. */
  completions(prefix: string, limit: number): string[] {
    const found: string[] = [];
    for (let term = prefix; found.length < limit; found.push(term)) {
      const [next] = this.weights.range({ from: [term, LAST_KEY_PART], limit: 1 });
      term = String(next?.key[0] ?? "");
      if (!term.startsWith(prefix)) break;
    }
    return found;
  }
}
