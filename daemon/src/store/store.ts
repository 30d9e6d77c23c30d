// The one lmdb database. Writes are staged, and all those of one tick commit in one transaction.
import { setTimeout as sleep } from "node:timers/promises";
import { type RootDatabase, open } from "lmdb";
import { ErrorCode, OrcaError } from "#protocol";
import { storageMessages } from "#protocol/messages/daemon/storage";
import { type Deferred, Listeners, deferred } from "../base/async.ts";
import { phraseOf } from "../base/phrases.ts";

export type Key = (string | number)[];

const RETRY_DELAY_MS = 1000;
/** Sorts after every string and number in a key. */
export const LAST_KEY_PART = Buffer.from([0xff]) as unknown as string;

export interface Range {
  /** Only the keys that begin with these parts. */
  prefix?: Key;
  /** The first key to return, or the next in the direction of travel. */
  from?: Key;
  reverse?: boolean;
  limit?: number;
}

interface Batch {
  /** A value is JSON, or undefined for a removal. */
  writes: Map<string, { key: Key; json: string | undefined }>;
  done: Deferred<void>;
}

export const openDatabase = (path: string, readOnly = false): RootDatabase<string, Key> =>
  // Without overlappingSync, a commit has been flushed to disk by the time that it resolves.
  // The store batches by itself, so lmdb need not wait for the end of the event loop's turn.
  open({ path, readOnly, encoding: "string", overlappingSync: false, eventTurnBatching: false });

export class Store {
  /** Set while commits fail. Staged writes are kept, and tried again until they succeed. */
  failure: OrcaError | undefined;
  readonly onFailure = new Listeners<[OrcaError]>();
  /** Set by a reader that met damage, so that the next start checks the store. */
  isSuspect = false;
  writeCount = 0;
  private isClosed = false;
  private staged: Batch | undefined;
  private committing: Batch | undefined;
  private lastBatch: Batch | undefined;

  constructor(
    private readonly database: RootDatabase<string, Key>,
    private readonly path: string,
  ) {}

  /** Values are JSON. A table's name and shape are part of the store format. */
  table<Value>(name: string): Table<Value> {
    return new Table(this, name);
  }

  /** Resolves once every write staged so far is on disk, however long that takes. */
  committed(): Promise<void> {
    return (this.staged ?? this.committing)?.done.promise ?? Promise.resolve();
  }

  /** Like `committed`, for one who cannot wait: rejects if the store is failing. */
  committedOrFailed(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const stopListening = this.onFailure.add(reject);
      void this.committed().then(resolve).then(stopListening);
    });
  }

  /** Commits what is staged. Later writes never commit, so whatever waits for one never runs. */
  async close(): Promise<void> {
    if (this.isClosed) return;
    const last = this.committed();
    this.isClosed = true;
    this.lastBatch = this.staged;
    if (!this.failure) await last;
  }

  read(key: Key): string | undefined {
    const id = JSON.stringify(key);
    const write = this.staged?.writes.get(id) ?? this.committing?.writes.get(id);
    return write ? write.json : this.database.get(key);
  }

  scan({ prefix = [], from, reverse, limit }: Range): Iterable<{ key: Key; value: string }> {
    const [low, high] = [prefix, [...prefix, LAST_KEY_PART]];
    const bounds = reverse ? { start: from ?? high, end: low } : { start: from ?? low, end: high };
    return this.database.getRange({ ...bounds, reverse, limit });
  }

  stage(key: Key, json: string | undefined): void {
    // Not before the end of the tick, so that all of its writes share one commit.
    if (!this.staged) process.nextTick(() => void this.commitStaged());
    this.staged ??= { writes: new Map(), done: deferred() };
    this.staged.writes.set(JSON.stringify(key), { key, json });
    this.writeCount++;
  }

  private async commitStaged(): Promise<void> {
    const batch = this.staged;
    if (!batch || this.committing || (this.isClosed && batch !== this.lastBatch)) return;
    [this.committing, this.staged] = [batch, undefined];
    while (!(await this.tryToCommit(batch))) await sleep(RETRY_DELAY_MS);
    this.committing = undefined;
    batch.done.resolve();
    process.nextTick(() => void this.commitStaged());
  }

  private async tryToCommit({ writes }: Batch): Promise<boolean> {
    try {
      await this.database.batch(() => {
        for (const { key, json } of writes.values()) {
          void (json === undefined ? this.database.remove(key) : this.database.put(key, json));
        }
      });
      this.failure = undefined;
      return true;
    } catch (error) {
      const { commitError } = error as { commitError?: Promise<never> };
      const cause: unknown = (await commitError?.catch((reason: unknown) => reason)) ?? error;
      if (!this.failure) {
        this.failure = new OrcaError(
          storageMessages.cannotWrite({ path: this.path, cause: phraseOf(cause) }),
          ErrorCode.storage,
        );
        this.onFailure.call(this.failure);
      }
      return false;
    }
  }
}

/** lmdb's own limit is 1978 bytes; this leaves room for the table's name and the encoding. */
const MAX_KEY_BYTES = 1500;
const fits = (key: Key) => Buffer.byteLength(key.join(" ")) <= MAX_KEY_BYTES;

export class Table<Value> {
  constructor(
    private readonly store: Store,
    private readonly name: string,
  ) {}

  /** Sees staged writes. */
  get(key: Key): Value | undefined {
    const json = fits(key) ? this.store.read([this.name, ...key]) : undefined;
    return json === undefined ? undefined : (JSON.parse(json) as Value);
  }

  put(key: Key, value: Value): void {
    if (!fits(key)) throw new OrcaError(storageMessages.keyTooLong({ limit: MAX_KEY_BYTES }));
    this.store.stage([this.name, ...key], JSON.stringify(value));
  }

  remove(key: Key): void {
    if (fits(key)) this.store.stage([this.name, ...key], undefined);
  }

  /** Sees committed writes only. */
  *range({ prefix = [], from, ...rest }: Range = {}): Generator<{ key: Key; value: Value }> {
    if (!fits(from ?? prefix)) return;
    const range = { prefix: [this.name, ...prefix], from: from && [this.name, ...from], ...rest };
    for (const { key, value } of this.store.scan(range)) {
      yield { key: key.slice(1), value: JSON.parse(value) as Value };
    }
  }

  removeAll(prefix: Key): void {
    for (const { key } of this.store.scan({ prefix: [this.name, ...prefix] }))
      this.store.stage(key, undefined);
  }
}
