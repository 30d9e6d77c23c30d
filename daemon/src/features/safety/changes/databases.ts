// A SQLite database and its log must be restored together: mixing their versions corrupts it.
import { resolve } from "node:path";
import type { Edit } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import type { Phrase } from "../../../base/phrases.ts";
import { yieldIfBusy } from "../../../base/steps.ts";
import { type Blobs, bytesIn } from "./blobs.ts";
import { lstatIfAny } from "./versions.ts";

const HEADER = "SQLite format 3\0";
const LOGS = ["-wal", "-journal"];
const SUFFIX = /-(wal|journal|shm)$/;

const isDatabase = (file: string) =>
  bytesIn({ file, size: HEADER.length }).then(
    (bytes) => bytes.toString("latin1") === HEADER,
    () => false,
  );

/** By path, why each of these writes would take only part of a database back. */
export async function tornDatabases(
  workspace: string,
  writes: ReadonlyMap<string, Edit>,
  conflicts: ReadonlyMap<string, Phrase>,
): Promise<Map<string, Phrase>> {
  const torn = new Map<string, Phrase>();
  for (const [path, { before }] of writes) {
    const database = path.replace(SUFFIX, "");
    if (!before && database === path) continue;
    const logs = LOGS.map((suffix) => database + suffix);
    const staying =
      [database, ...logs].find((part) => conflicts.has(part)) ??
      logs.find((log) => !writes.has(log) && lstatIfAny(resolve(workspace, log))?.size);
    if (staying && (await isDatabase(resolve(workspace, database))))
      torn.set(path, undoMessages.oneDatabase({ path, staying }));
    await yieldIfBusy();
  }
  return torn;
}

/** Whether this is a log that would go back without its database. */
export async function isStrayLog(
  workspace: string,
  path: string,
  nets: ReadonlyMap<string, Edit[]>,
): Promise<boolean> {
  const database = path.replace(SUFFIX, "");
  return !nets.has(database) && isDatabase(resolve(workspace, database));
}

/** Counts the logs that lie beside these databases as made with them, so that they go. */
export async function addLaterLogs(
  workspace: string,
  nets: Map<string, Edit[]>,
  blobs: Blobs,
): Promise<void> {
  for (const database of nets.keys())
    for (const path of [...LOGS, "-shm"].map((suffix) => database + suffix)) {
      const file = resolve(workspace, path);
      if (!nets.has(path) && lstatIfAny(file) && (await isDatabase(resolve(workspace, database))))
        nets.set(path, [{ path, after: await blobs.capture(file) }]);
    }
}
