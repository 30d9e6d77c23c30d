// Compares the guarded files with their baseline, until all that differs may stay.
import { dirname } from "node:path";
import { setImmediate as nextPhase } from "node:timers/promises";
import { OrcaError } from "#protocol";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import { tryLstat } from "../../../base/files.ts";
import { type Phrase, phraseOf } from "../../../base/phrases.ts";
import { realPathOf } from "../../../base/real-path.ts";
import { markAdded } from "../../../policy/guarded/added-remotes.ts";
import { entryOf } from "../../../policy/guarded/reader.ts";
import { type Scope, Survey } from "../../../policy/guarded/survey.ts";
import { type Baseline, versionOf } from "./baseline.ts";
import { addressesIn } from "./git-settings.ts";
import type { Change } from "./history.ts";
import { Restorer } from "./restore.ts";
import { type Evidence, judge } from "./verdict.ts";

/** For a file that a running command writes again each time. */
const MAX_TRIES = 3;

export interface Outcome {
  /** Of the files as they now stand. Absent if any could not be put back. */
  survey?: Survey;
  /** By path: for a config file, the keys. */
  reverted: Map<string, string[]>;
  /** By path: why. */
  failed: Map<string, Phrase>;
  keptIn?: string;
}

export interface Case extends Omit<Evidence, "survey"> {
  orcaHome: string;
  scope: Scope;
  /** Whether the user made this change, or approved what did. */
  isUsers: (path: string) => boolean;
}

/** A change comes before those that it brings into view, and removals come last. */
function* changesIn({ entries }: Survey, baseline: Baseline): Generator<Change> {
  const differs = ({ path, before, after }: Change) =>
    versionOf(path, before) !== versionOf(path, after) ||
    (after?.kind === "file" && after.links > (before?.links ?? 1));
  for (const [path, after] of entries) {
    const change = { path, before: baseline.entries.get(path), after };
    if (differs(change)) yield change;
  }
  for (const [path, before] of baseline.entries) {
    if (entries.has(path)) continue;
    // It may be there still, with nothing leading to it.
    const stats = realPathOf(dirname(path)) === dirname(path) ? tryLstat(path) : undefined;
    const change = { path, before, after: stats && entryOf(path, stats, before) };
    if (differs(change)) yield change;
  }
}

function markNewAddresses({ path, before, after }: Change, orcaHome: string): void {
  if (after?.role !== "config") return;
  const had = new Set(addressesIn(before?.bytes.toString() ?? ""));
  for (const address of addressesIn(after.bytes.toString()))
    if (!had.has(address)) markAdded(orcaHome, path, address);
}

export async function revertChanges({
  orcaHome,
  scope,
  isUsers,
  ...evidence
}: Case): Promise<Outcome> {
  const restorer = new Restorer(orcaHome, scope);
  const outcome: Outcome = { reverted: new Map(), failed: new Map() };
  const allowed = new Set<string>();
  const tries = new Map<string, number>();

  /** Gives whether the disk was changed. */
  async function settle(change: Change, survey: Survey): Promise<boolean> {
    const { path, before, after } = change;
    const version = `${versionOf(path, after)} ${after?.links}`;
    if (allowed.has(version) || outcome.failed.has(path) || isUsers(path)) return false;
    try {
      const verdict = await judge(change, { ...evidence, survey });
      if (verdict === true) {
        markNewAddresses(change, orcaHome);
        allowed.add(version);
        return false;
      }
      tries.set(path, (tries.get(path) ?? 0) + 1);
      if ((tries.get(path) ?? 0) > MAX_TRIES) throw new OrcaError(sandboxMessages.keepsWriting());
      const isWhole = !verdict || !after || verdict.text === (before?.bytes.toString() ?? "");
      restorer.restore(path, isWhole ? before : { ...after, bytes: Buffer.from(verdict.text) });
      if (isWhole && after && !before) restorer.tidy(path, after.owner);
      outcome.reverted.set(path, verdict ? verdict.keys : []);
    } catch (error) {
      outcome.failed.set(path, phraseOf(error));
    }
    return true;
  }

  restorer.reopenAbove(evidence.baseline.roots, evidence.since);
  for (;;) {
    const survey = new Survey(scope);
    let isSettled = true;
    for (const change of changesIn(survey, evidence.baseline)) {
      if (!(await settle(change, survey))) continue;
      isSettled = false;
      await nextPhase();
      // What it led to, such as the folder that a planted hooksPath named, is guarded no more.
      const sides = [change.before, change.after];
      if (sides.some((side) => side && (side.kind !== "file" || side.role !== "plain"))) break;
    }
    if (isSettled)
      return {
        ...outcome,
        keptIn: restorer.keptIn,
        survey: outcome.failed.size > 0 ? undefined : survey,
      };
  }
}
