// What a session's records add up to. A rewind of the conversation leaves the files as they are,
// so this reads every event, rewound ones too.
import type { Edit, StoredEvent } from "#protocol";
import { addTo } from "../../../base/maps.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";

export type ChangeRecord = StoredEvent<"changes.recorded">;
type Restored = StoredEvent<"changes.restored">;
type Step = ChangeRecord | Restored | StoredEvent<"changes.kept">;

export class Ledger {
  /** What a redo would reverse, the latest last. */
  readonly redoable: Restored[] = [];
  private readonly steps: Step[] = [];
  private readonly undone = new Set<number>();
  private readonly confirmed = new Set<string>();
  private readonly keptPaths = new Set<string>();

  /** The agent's records that have not been undone, oldest first, without files reverted since. */
  get inEffect(): ChangeRecord[] {
    return this.inEffectAmong(this.records.filter((record) => this.counts(record)));
  }

  /** The same, plus the changes made while a server ran, which may be the user's. */
  get inEffectOrUnconfirmed(): ChangeRecord[] {
    return this.inEffectAmong(this.records);
  }

  private inEffectAmong(records: ChangeRecord[]): ChangeRecord[] {
    const revertedAt = new Map<string, number>();
    for (const { seq, payload } of this.redoable) {
      if (payload.action !== "revert" || payload.hunkId) continue;
      for (const { path } of payload.edits)
        if (!this.keptPaths.has(path)) revertedAt.set(path, seq);
    }
    return records.flatMap((record) => {
      const { seq, payload } = record;
      if (this.undone.has(seq)) return [];
      const edits = payload.edits.filter(({ path }) => seq > (revertedAt.get(path) ?? 0));
      const { uncovered, hidden, git, spares } = payload;
      return [edits, uncovered, hidden, git, spares].some((list) => list?.length)
        ? { ...record, payload: { ...payload, edits } }
        : [];
    });
  }

  /** The changes made while a server ran, in these turns or after an event. */
  unconfirmedIn(turnIds: Set<string>, afterSeq: number): string[] {
    return this.records
      .filter(
        (record) =>
          (turnIds.has(record.payload.turnId) || record.seq > afterSeq) && !this.counts(record),
      )
      .flatMap(({ payload }) =>
        [...payload.edits, ...(payload.hidden ?? [])].map(({ path }) => path),
      );
  }

  /** Whether a call of one of these turns went unrecorded. */
  hasGapIn(turnIds: Set<string>): boolean {
    return this.records.some(({ payload }) => payload.lost && turnIds.has(payload.turnId));
  }

  /** Every edit that Orca has made, undos included, so that they cancel out. */
  get history(): Edit[] {
    return this.steps.flatMap((step) =>
      step.type !== "changes.kept" && this.counts(step) ? step.payload.edits : [],
    );
  }

  /** The history, with the edits that no diff shows. */
  get everyEdit(): Edit[] {
    return this.steps.flatMap((step) =>
      step.type !== "changes.kept" && this.counts(step)
        ? [...step.payload.edits, ...(step.payload.hidden ?? [])]
        : [],
    );
  }

  /** The part of the history that the user has not kept. */
  get unreviewed(): Edit[] {
    const [all, open] = [new Map<string, Edit[]>(), new Map<string, Edit[]>()];
    for (const step of this.steps.filter((each) => this.counts(each))) {
      if (step.type === "changes.kept") {
        for (const path of step.payload.paths) open.delete(path);
        for (const edit of step.payload.rest) addTo(open, edit.path, edit);
        continue;
      }
      // An undo also takes back what was kept, and that must not look like a new change.
      const isUndo =
        step.type === "changes.restored" && ["undo", "rewind"].includes(step.payload.action);
      for (const edit of step.payload.edits) {
        addTo(all, edit.path, edit);
        if (!isUndo) addTo(open, edit.path, edit);
        else if (open.has(edit.path)) open.set(edit.path, [...(all.get(edit.path) ?? [])]);
      }
    }
    return [...open.values()].flat();
  }

  private get records(): ChangeRecord[] {
    return this.steps.filter((step) => step.type === "changes.recorded");
  }

  private counts(step: Step): boolean {
    const task = step.type === "changes.recorded" && step.payload.awaitsTask;
    return !task || this.confirmed.has(task);
  }

  apply(event: StoredEvent): void {
    if (event.type === "changes.confirmed") this.confirmed.add(event.payload.taskId);
    if (event.type === "changes.recorded" || event.type === "changes.kept") this.steps.push(event);
    if (event.type === "changes.kept")
      for (const path of event.payload.paths) this.keptPaths.add(path);
    if (event.type !== "changes.restored") return;
    this.steps.push(event);
    const isRedo = event.payload.action === "redo";
    if (isRedo) this.redoable.pop();
    else this.redoable.push(event);
    for (const seq of event.payload.records) this.undone[isRedo ? "delete" : "add"](seq);
  }
}

const projection = defineProjection<Ledger>({
  initial: () => new Ledger(),
  apply: (ledger, event) => ledger.apply(event),
  seesRewound: true,
});

export const ledgerOf = (journal: Journal): Ledger => journal.project(projection);
