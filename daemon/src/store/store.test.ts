import { expect } from "chai";
import { scratchDatabase } from "../../../tests/support/store.ts";

describe("a write", () => {
  for (const method of ["committed", "committedOrFailed", "close"]) {
    it(`can be read at once, and is on disk after ${method}()`, async () => {
      const reopen = scratchDatabase();
      const store = reopen();
      const stored = () => Array.from(reopen().table("notes").range(), ({ key }) => key[0]);
      const table = store.table("notes");
      table.put(["early"], 1);
      expect([table.get(["early"]), stored()]).to.deep.equal([1, []]);
      // The first commit is under way by then, so this write needs one of its own.
      await new Promise((resolve) => process.nextTick(resolve));
      table.put(["late"], 2);
      await store[method]();
      expect(stored()).to.deep.equal(["early", "late"]);
    });
  }
});
