import { expect } from "chai";
import { until } from "../../../tests/support/script.ts";
import { journalAtWork, scratchDatabase } from "../../../tests/support/store.ts";
import { JournalStore } from "./journal-store.ts";

async function streamingJournal() {
  const journal = journalAtWork(scratchDatabase()(), "session", "go");
  await journal.committed();
  const heard = [];
  journal.listeners.add(({ type, payload }) => heard.push(payload.text ?? type));
  /** Each piece comes in a tick of its own, as from a read of the socket. */
  async function stream(...pieces) {
    for (const text of pieces) {
      journal.emit("assistant.message.delta", { turnId: "turn", text, offset: 0 });
      await Promise.resolve();
    }
  }
  return { journal, heard, stream };
}

describe("the pieces of a reply", () => {
  it("reach clients with no wait for the first, and the rest together", async () => {
    const { heard, stream } = await streamingJournal();
    await stream("a");
    expect(heard).to.deep.equal(["a"]);
    const rest = Array.from({ length: 100 }, (_, n) => `${n} `);
    await stream(...rest);
    await until(() => heard.join("") === `a${rest.join("")}`, "every piece");
    expect(heard.length).to.be.below(rest.length / 2);
  });

  it("come before the event that follows them", async () => {
    const { journal, heard, stream } = await streamingJournal();
    await stream("a", "b");
    journal.append("warning", { message: "after" });
    await journal.committed();
    expect(heard).to.deep.equal(["a", "b", "warning"]);
  });
});

describe("a session that is loaded while its last event waits for its commit", () => {
  it("has that event, and the store is not taken for damaged", async () => {
    const store = scratchDatabase()();
    const journal = journalAtWork(store, "session", "go");
    await journal.committed();
    journal.append("turn.completed", { turnId: "turn" });
    journal.append("context.noted", { source: "test", text: "late" });

    const journals = new JournalStore(store);
    expect(journals.load("session").seq).to.equal(4);
    expect([...journals.read("session", 1, 4)].map(({ seq }) => seq)).to.deep.equal([2, 3, 4]);
    expect(store.isSuspect).to.equal(false);
    await journal.committed();
  });
});
