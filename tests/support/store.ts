import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { initialState } from "#protocol";
import { JournalStore } from "../../daemon/src/journal/journal-store.ts";
import { Journal } from "../../daemon/src/journal/journal.ts";
import { Store, openDatabase } from "../../daemon/src/store/store.ts";
import { afterTest } from "./cleanup.ts";

/** A real lmdb database. Each call of the result gives a store on it, as a new daemon would have. */
export function scratchDatabase() {
  const folder = mkdtempSync(join(tmpdir(), "orca-store-"));
  const path = join(folder, "store.mdb");
  const database = openDatabase(path);
  afterTest(async () => {
    await database.close();
    rmSync(folder, { recursive: true });
  });
  return () => new Store(database, path);
}

/** The journal of a new session in `store`, with a turn that has been asked `text`. */
export function journalAtWork(store, id, text) {
  const payload = { cwd: "/", workspace: "/", settings: {} };
  const created = { seq: 1, at: Date.now(), type: "session.created", payload };
  const journal = Journal.begin(new JournalStore(store), initialState(id, created), created);
  journal.append("turn.started", { turnId: "turn", input: [{ type: "text", text }], options: {} });
  return journal;
}
