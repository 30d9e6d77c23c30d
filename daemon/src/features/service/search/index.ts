// Full-text search of every session's transcript.
import { OrcaError, type Params, type SearchHit, isRewound } from "#protocol";
import { memoryMessages } from "#protocol/messages/daemon/memory";
import { workspaceOf } from "../../../base/repository.ts";
import { queryTermsOf } from "../../../base/search-terms.ts";
import { changesSummary } from "../../../journal/summary.ts";
import type { Feature } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { Indexer } from "./indexer.ts";
import { bestSnippet, passageOf } from "./passages.ts";
import { clausesOf, rank } from "./rank.ts";
import { type Document, TermIndex } from "./term-index.ts";

/** Indexing waits for a pause in the work, though not for ever. */
const PAUSE_MS = 5000;
const MAX_WAIT_MS = 30_000;
const MAX_QUERY_TERMS = 32;

export function search({ store, log }: Runtime, { journals }: Sessions): Feature {
  const index = new TermIndex(store);
  const indexer = new Indexer(store, journals, index);
  let waiting: { since: number; timer: NodeJS.Timeout } | undefined;

  function indexNow(): void {
    waiting = undefined;
    indexer
      .catchUp({ sparesRunning: true })
      .catch((error: unknown) => log.error({ err: error }, "indexing failed"));
  }

  function indexSoon(): void {
    const now = performance.now();
    waiting ??= { since: now, timer: setTimeout(indexNow, PAUSE_MS).unref() };
    if (now - waiting.since < MAX_WAIT_MS - PAUSE_MS) waiting.timer.refresh();
  }

  function snippetOf({ sessionId, seqs }: Document, terms: Set<string>) {
    const { state } = journals.load(sessionId);
    const passages = seqs
      .filter((seq) => !isRewound(state, seq))
      .flatMap((seq) => [...journals.read(sessionId, seq - 1, seq)])
      .flatMap((event) => passageOf(event) ?? []);
    return bestSnippet(passages, terms);
  }

  async function find({ query, cwd, limit = 20 }: Params<"session/search">): Promise<SearchHit[]> {
    const words = [...new Set(queryTermsOf(query))].slice(0, MAX_QUERY_TERMS);
    if (words.length === 0) throw new OrcaError(memoryMessages.noSearchWord());
    const workspace = cwd && workspaceOf(existingFolder(cwd));
    await indexer.catchUp();

    const clauses = clausesOf(index, words);
    const terms = new Set(clauses.flatMap((clause) => clause.terms));
    const isInScope = (id: number) =>
      !workspace || journals.summary(index.document(id)?.sessionId ?? "")?.workspace === workspace;
    const hits = new Map<string, SearchHit>();
    for (const { id, score } of await rank(index, clauses, isInScope)) {
      const document = index.document(id);
      if (!document || hits.has(document.sessionId)) continue;
      const session = journals.summary(document.sessionId);
      const found = session && snippetOf(document, terms);
      if (found) hits.set(session.id, { sessionId: session.id, ...found, score, session });
      if (hits.size === limit) break;
    }
    return [...hits.values()];
  }

  return {
    methods: { "session/search": async (params) => ({ hits: await find(params) }) },

    // A subagent's work is found through its report, in its root's transcript.
    onEvent(event, { id, parentId }) {
      const endsWork = event.type === "turn.completed" || event.type === "subagent.completed";
      if (parentId || event.seq === undefined || !(endsWork || changesSummary(event))) return;
      indexer.markBehind(id);
      if (endsWork) indexSoon();
    },

    sessionDeleted: (sessionId) => indexer.forget(sessionId),
  };
}
