import { setImmediate as nextTick } from "node:timers/promises";
import { expect } from "chai";
import { rejection } from "../../../tests/support/script.ts";
import { journalAtWork, scratchDatabase } from "../../../tests/support/store.ts";
import { JournalStore } from "./journal-store.ts";
import { Journal } from "./journal.ts";
import { defineProjection } from "./projection.ts";

const LENGTH = 10_000;

let applied = 0;
const marks = {
  initial: () => [],
  apply(all, { seq, payload }) {
    applied++;
    if (payload.source === "mark") all.push(seq);
  },
};
const standing = defineProjection(marks);
const ever = defineProjection({ ...marks, seesRewound: true });

const mark = (journal) => journal.append("context.noted", { source: "mark", text: "x" }).seq;
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
const rowsOf = (store, id) => [...store.table("events").range({ prefix: [id] })].length;

/** As a new daemon loads it. Its events from the third on are marks. */
async function longJournal() {
  const open = scratchDatabase();
  const written = journalAtWork(open(), "long", "go");
  while (written.seq < LENGTH) mark(written);
  await written.committed();
  const store = open();
  const journals = new JournalStore(store);
  const { state, seq } = journals.load("long");
  return { open, store, journals, journal: new Journal(journals, state, seq) };
}

describe("a long journal", () => {
  it("is scanned in slices, with each event once, those appended meanwhile too", async () => {
    const { journal } = await longJournal();
    const seen = [];
    const scanning = journal.scan(({ seq }) => seen.push(seq));
    expect(seen.length).to.be.below(LENGTH);
    mark(journal);
    await scanning;
    expect(seen).to.deep.equal(range(1, LENGTH + 1));
    await journal.committed();
  });

  it("is folded ahead, through a rewind that comes in the middle", async () => {
    const { journal } = await longJournal();
    const preparing = journal.prepare();
    journal.append("conversation.rewound", { toSeq: 3 });
    const last = mark(journal);
    await preparing;
    applied = 0;
    expect(journal.project(standing)).to.deep.equal([3, last]);
    expect(journal.project(ever)).to.deep.equal([...range(3, LENGTH), last]);
    expect(applied).to.equal(0);
    await journal.committed();
  });

  it("has a history that leaps over rewinds, and pages that hold at least one event", async () => {
    const { journal, journals } = await longJournal();
    journal.append("conversation.rewound", { toSeq: 4 });
    journal.append("warning", { message: "x".repeat(3 * 2 ** 20) });
    await journal.committed();
    const pageBefore = (seq) => journals.history(journal.state, seq, 100);
    const last = pageBefore(Infinity);
    expect(last.events.map(({ seq }) => seq)).to.deep.equal([LENGTH + 2]);
    const rest = pageBefore(last.nextBeforeSeq).events.map(({ seq }) => seq);
    expect(rest).to.deep.equal([1, 2, 3, 4, LENGTH + 1]);
  });

  it("leaves nothing of a copy that a crash cut short, even to a salvage", async () => {
    const { open, store, journals } = await longJournal();
    void journals.rows.copy("long", "copy", LENGTH);
    await store.close();
    await nextTick();
    const next = open();
    expect(rowsOf(next, "copy")).to.be.within(1, LENGTH - 1);
    const recovered = new JournalStore(next);
    expect(recovered.rebuild()).to.deep.equal({ whole: 1, shortened: 0 });
    await recovered.rows.sweepLeftovers();
    await next.committed();
    expect([rowsOf(next, "copy"), rowsOf(next, "long")]).to.deep.equal([0, LENGTH]);
  });

  it("is gone at once when deleted, and its events follow after a crash too", async () => {
    const { open, store, journals } = await longJournal();
    journals.delete("long");
    await store.close();
    const next = open();
    const recovered = new JournalStore(next);
    const error = await rejection(Promise.resolve().then(() => recovered.load("long")));
    expect(error.message).to.contain("No session");
    await recovered.rows.sweepLeftovers();
    await next.committed();
    expect(rowsOf(next, "long")).to.equal(0);
  });
});
