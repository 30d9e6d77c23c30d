import { expect } from "chai";
import { journalAtWork, scratchDatabase } from "../../../../../tests/support/store.ts";
import { JournalStore } from "../../../journal/journal-store.ts";
import { Indexer } from "./indexer.ts";
import { TermIndex } from "./term-index.ts";

describe("indexing in the background", () => {
  it("leaves a running turn until a search needs it", async () => {
    const store = scratchDatabase()();
    const index = new TermIndex(store);
    const indexer = new Indexer(store, new JournalStore(store), index);
    journalAtWork(store, "running", "quokka");
    journalAtWork(store, "ended", "wombat").append("turn.completed", { turnId: "turn" });
    for (const id of ["running", "ended"]) indexer.markBehind(id);
    const indexed = () => [1, 2].flatMap((id) => index.document(id)?.sessionId ?? []);

    await indexer.catchUp({ sparesRunning: true });
    expect(indexed()).to.deep.equal(["ended"]);
    await indexer.catchUp();
    expect(indexed()).to.deep.equal(["ended", "running"]);
  });
});
