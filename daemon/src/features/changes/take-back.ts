// The steps that undo, redo, revert and rewind share.
import {
  type Edit,
  ErrorCode,
  OrcaError,
  type Params,
  type Payload,
  type Restoration,
  statusOf,
} from "#protocol";
import type { Session } from "../../session/session.ts";
import type { Blobs } from "./blobs.ts";
import { branchOf } from "./branch.ts";
import { type ChangeRecord, ledgerOf } from "./ledger.ts";
import { Restorer, type Write } from "./restore.ts";
import type { Tracker } from "./tracker.ts";
import { isFolder } from "./versions.ts";

const MAX_NAMES = 30;

export interface TakeBack extends Omit<Params<"changes/undo">, "sessionId"> {
  action: Payload<"changes.restored">["action"];
  /** Oldest first. */
  edits: Edit[];
  /** What was checked out when they were made. */
  branches: (string | undefined)[];
  /** The `seq` of each record that it covers whole. */
  records?: number[];
  hunkId?: string;
}

export const listed = (names: string[], separator = ", "): string =>
  names.slice(0, MAX_NAMES).join(separator) +
  (names.length > MAX_NAMES ? `${separator}and ${names.length - MAX_NAMES} more` : "");

export function requireIdle({ id, state }: Session): void {
  if (statusOf(state) === "idle" && state.tasks.every(({ type }) => type === "command")) return;
  const standing =
    statusOf(state) === "interrupted"
      ? "was interrupted in mid-turn. Resume it"
      : "is still at work. Let it finish";
  throw new OrcaError(
    `Session ${id} ${standing}, stop it with \`orca stop ${id}\`, or name another session.`,
    ErrorCode.conflict,
  );
}

/** What the user should know before they rely on an undo of these records. */
export function warningsAbout(records: ChangeRecord[], session: Session): string[] {
  const about = (what: string, paths: string[]) =>
    paths.length > 0 ? [`${what}: ${listed([...new Set(paths)])}`] : [];
  const all = records.map(({ payload }) => payload);
  const turnIds = new Set(all.map(({ turnId }) => turnId));
  const ledger = ledgerOf(session.journal);
  return [
    ...(ledger.hasGapIn(turnIds)
      ? ["What one of the calls changed was not recorded, so it stays"]
      : []),
    ...about(
      "No snapshot covers these, so their changes stay",
      all.flatMap(({ uncovered }) => uncovered),
    ),
    ...about(
      "These changed beside a background command, perhaps by your hand, and those changes stay",
      ledger.unconfirmedIn(turnIds),
    ),
    ...about(
      "Another session's command was running when these changed, and may have changed them",
      all.flatMap(({ shared, edits }) => (shared ? edits.map(({ path }) => path) : [])),
    ),
  ];
}

function describe({ path, before, after, isMerged }: Write): Restoration["files"][number] {
  return {
    path: isFolder(after ?? before) ? `${path}/` : path,
    action: after ? (isMerged ? "merged" : "restored") : "removed",
  };
}

export async function takeBack(
  session: Session,
  { action, edits, branches, records = [], hunkId, dryRun, force, skipConflicts }: TakeBack,
  blobs: Blobs,
  tracker: Tracker | undefined,
): Promise<Restoration> {
  const { workspace } = session.state;
  const branch = branchOf(workspace);
  const madeOn = [...new Set(branches.filter(Boolean))];
  if (branch && !force && madeOn.some((each) => each !== branch)) {
    const wayOn =
      madeOn.length > 1 ? "--force takes them all back here." : "Switch back, or use --force.";
    throw new OrcaError(
      `These changes were made on ${madeOn.join(" and ")}, and ${branch} is checked out now.\n${wayOn}`,
      ErrorCode.conflict,
      "force",
    );
  }
  const restorer = new Restorer(workspace, blobs);
  const { writes, conflicts } = await restorer.plan(edits);
  if (conflicts.length > 0 && !skipConflicts) {
    throw new OrcaError(
      `Nothing was changed, because later edits are in the way: ${listed(conflicts, "; ")}.\n--skip-conflicts leaves those files and does the rest.`,
      ErrorCode.conflict,
      "skipConflicts",
    );
  }
  if (!dryRun) {
    requireIdle(session);
    const write = () => restorer.carryOut(writes);
    const names = writes.map(({ path }) => path);
    await (tracker ? tracker.writing(names, write) : write());
    const made = writes.map(({ path, before, after }) => ({ path, before, after }));
    session.journal.append("changes.restored", { action, branch, edits: made, records, hunkId });
  }
  return { files: writes.map(describe), conflicts, warnings: [] };
}
