import { setImmediate as nextTurn } from "node:timers/promises";
import { mock } from "node:test";
import { expect } from "chai";
import { scratchDatabase } from "../../../tests/support/store.ts";

/** A store with one write that lingers, whose time is up only when `timeUp` is called. */
function withLingeringWrite() {
  const reopen = scratchDatabase();
  const store = reopen();
  const table = store.table("notes");
  const timers = mock.method(globalThis, "setTimeout", () => 0);
  store.lingering(() => table.put(["early"], 1));
  timers.mock.restore();
  const [timeUp] = timers.mock.calls[0].arguments;
  const stored = () => Array.from(reopen().table("notes").range(), ({ key }) => key[0]);
  return { store, table, stored, reopen, timeUp };
}

describe("a write that lingers", () => {
  it("can be read at once, and is committed by itself when its time is up", async () => {
    const { store, table, stored, reopen, timeUp } = withLingeringWrite();
    await nextTurn();
    // Commits end in the order in which they began, so one of ours would be over by now.
    const other = reopen();
    other.table("other").put(["key"], 1);
    await other.committed();
    expect([table.get(["early"]), stored()]).to.deep.equal([1, []]);
    timeUp();
    await store.committedInTime();
    expect(stored()).to.deep.equal(["early"]);
  });

  it("goes with the next ordinary write", async () => {
    const { store, table, stored } = withLingeringWrite();
    table.put(["late"], 2);
    await store.committedInTime();
    expect(stored()).to.deep.equal(["early", "late"]);
  });

  for (const method of ["committed", "committedOrFailed", "close"]) {
    it(`is hurried by ${method}()`, async () => {
      const { store, stored } = withLingeringWrite();
      await store[method]();
      expect(stored()).to.deep.equal(["early"]);
    });
  }
});
