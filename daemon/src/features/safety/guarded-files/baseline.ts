// The accepted state of the guarded files, in a form that the store can hold.
import type { Entry } from "../../../policy/guarded/reader.ts";
import type { Scope, Survey } from "../../../policy/guarded/survey.ts";

const MAX_EARLIER_VERSIONS = 200;

export interface Baseline {
  scope: Scope;
  entries: Map<string, Entry>;
  roots: string[];
  /** Versions that were accepted before, as `git stash pop` brings back. */
  earlier: string[];
}

export interface StoredBaseline extends Omit<Baseline, "entries"> {
  entries: [string, Omit<Entry, "bytes"> & { base64: string }][];
}

export const versionOf = (path: string, entry: Entry | undefined): string =>
  entry ? `${entry.kind} ${entry.id} ${entry.kind === "file" ? entry.mode : ""} ${path}` : path;

export function baselineOf({ scope, entries, roots }: Survey, last?: Baseline): Baseline {
  const replaced = [...(last?.entries ?? [])]
    .map(([path, entry]) => ({ path, version: versionOf(path, entry) }))
    .filter(({ path, version }) => version !== versionOf(path, entries.get(path)))
    .map(({ version }) => version);
  const earlier = [...(last?.earlier ?? []), ...replaced].slice(-MAX_EARLIER_VERSIONS);
  return { scope, entries, roots: [...roots], earlier };
}

/** Equal for baselines that need not both be stored. */
export const summaryOf = ({ scope, entries, roots }: Baseline): string =>
  JSON.stringify([
    scope,
    roots,
    [...entries].map(([path, each]) => versionOf(path, each) + each.links),
  ]);

export const toStored = (baseline: Baseline): StoredBaseline => ({
  ...baseline,
  entries: [...baseline.entries].map(([path, { bytes, ...entry }]) => [
    path,
    { ...entry, base64: bytes.toString("base64") },
  ]),
});

export const fromStored = (stored: StoredBaseline): Baseline => ({
  ...stored,
  entries: new Map(
    stored.entries.map(([path, { base64, ...entry }]) => [
      path,
      { ...entry, bytes: Buffer.from(base64, "base64") },
    ]),
  ),
});
