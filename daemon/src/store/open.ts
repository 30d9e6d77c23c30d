// Opens a home's store. One that was not closed cleanly, or was touched since, is checked first.
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  statfsSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ErrorCode, OrcaError } from "#protocol";
import { storageMessages } from "#protocol/messages/daemon/storage";
import { DAMAGED_EXIT_CODE } from "./inspector.ts";
import { Store, openDatabase } from "./store.ts";

/** Raise it, with a migration, when stored data changes in a way that older code would misread. */
const FORMAT_VERSION = 1;
/** lmdb dies of SIGBUS when it creates its files on a full disk. */
const BYTES_TO_CREATE = 1024 * 1024;
const MAX_SALVAGE_RUNS = 25;

export interface OpenedStore {
  store: Store;
  /** Set until `salvageSettled` is called: the store is a copy of what could be read from this file. */
  salvagedFrom: string | undefined;
  salvageSettled(): void;
  /** Lets the next start skip the check. Call it last, once the store is closed. */
  markClean(): void;
}

function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs}`;
}

function requireSpace(folder: string, bytes: number): void {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize >= bytes) return;
  const need = `${Math.ceil(bytes / 2 ** 20)} MiB`;
  throw new OrcaError(storageMessages.diskFull({ folder, need }), ErrorCode.storage);
}

/** Whether the inspector got through without meeting damage. */
function inspect(inspector: string[], ...paths: string[]): boolean {
  const { status, signal, stderr } = spawnSync(process.execPath, [...inspector, ...paths], {
    encoding: "utf8",
  });
  if (status === 0) return true;
  if (status === DAMAGED_EXIT_CODE || ["SIGBUS", "SIGSEGV", "SIGABRT"].includes(signal ?? ""))
    return false;
  throw new OrcaError(
    storageMessages.cannotCheck({ path: paths[0] ?? "", cause: stderr.trim() || String(signal) }),
    ErrorCode.storage,
  );
}

/** Puts a copy of what can be read in the store's place. The damaged file is kept beside it. */
function setAside(folder: string, path: string, inspector: string[]): void {
  const { size } = statSync(path);
  requireSpace(folder, size + BYTES_TO_CREATE);
  const copy = join(folder, "salvage.mdb");
  rmSync(copy, { force: true });
  const progress = () => existsSync(copy) && stampOf(copy);
  for (let run = 0; size > 0 && run < MAX_SALVAGE_RUNS; run++) {
    const before = progress();
    // A run that wrote nothing, as when the header is gone, would only be repeated.
    if (inspect(inspector, path, copy) || progress() === before) break;
  }

  const keptAs = join(folder, `damaged-${new Date().toISOString().replaceAll(":", "-")}.mdb`);
  writeFileSync(join(folder, "salvaged-from"), keptAs);
  renameSync(path, keptAs);
  for (const file of [path, copy]) rmSync(`${file}-lock`, { force: true });
  if (existsSync(copy)) renameSync(copy, path);
}

const readIfThere = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

/** `inspector` holds the arguments with which Node runs `inspectStore`. */
export async function openStore(home: string, inspector: string[]): Promise<OpenedStore> {
  const folder = join(home, "store");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, "orca.mdb");
  const cleanMark = join(folder, "closed-cleanly");
  const salvageMark = join(folder, "salvaged-from");

  if (!existsSync(`${path}-lock`)) requireSpace(folder, BYTES_TO_CREATE);
  if (existsSync(path) && readIfThere(cleanMark) !== stampOf(path)) {
    // An empty file would open as an empty store, and hide the loss.
    if (statSync(path).size === 0 || !inspect(inspector, path)) setAside(folder, path, inspector);
  }
  rmSync(cleanMark, { force: true });

  const store = new Store(openDatabase(path), path);
  const meta = store.table<number>("meta");
  const version = meta.get(["format"]);
  if (version === undefined) meta.put(["format"], FORMAT_VERSION);
  else if (version > FORMAT_VERSION) {
    throw new OrcaError(storageMessages.newerFormat({ path, version }), ErrorCode.storage);
  }
  await store.committedOrFailed();
  return {
    store,
    salvagedFrom: readIfThere(salvageMark),
    salvageSettled() {
      store.table("salvage").removeAll([]);
      rmSync(salvageMark);
    },
    markClean() {
      if (!store.failure && !store.isSuspect) writeFileSync(cleanMark, stampOf(path));
    },
  };
}
