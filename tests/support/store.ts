import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
