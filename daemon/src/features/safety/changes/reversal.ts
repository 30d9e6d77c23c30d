// The steps that undo, redo, revert and rewind share.
import { resolve } from "node:path";
import {
  type Edit,
  ErrorCode,
  OrcaError,
  type Params,
  type Payload,
  type Restoration,
  statusOf,
} from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { undoGitMessages } from "#protocol/messages/daemon/undo-git";
import { type Phrase, joined } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import type { Session } from "../../../session/session.ts";
import type { Blobs } from "./blobs.ts";
import { branchOf, branchesOf } from "./branch.ts";
import { packAbandoned } from "./git/pack.ts";
import type { Git } from "./git/run.ts";
import { INDEX, isMove, statsAt } from "./git/state.ts";
import { GitReversal } from "./git/reversal.ts";
import { describeLeft, describeMoves } from "./git/report.ts";
import type { Intents } from "./intents.ts";
import { type ChangeRecord, ledgerOf } from "./ledger.ts";
import { Restorer, type Write } from "./restore.ts";
import type { Tracker } from "./tracker.ts";
import { isFolder, isGitPath, listed, nameIn } from "./versions.ts";

/** What one call changed, or one undo. */
export type Change = Pick<Payload<"changes.recorded">, "edits"> &
  Partial<
    Pick<Payload<"changes.recorded">, "callId" | "branch" | "hidden" | "git" | "spares" | "commits">
  >;

export interface Reversal extends Omit<Params<"changes/redo">, "sessionId"> {
  action: Payload<"changes.restored">["action"];
  /** Oldest first. */
  changes: Change[];
  /** The `seq` of each record that it covers whole. */
  records?: number[];
  hunkId?: string;
}

export interface ReversalServices {
  blobs: Blobs;
  git: Git;
  intents: Intents;
  tracker: Tracker | undefined;
}

export function requireIdle({ id, state }: Session): void {
  if (statusOf(state) === "idle" && state.tasks.every(({ type }) => type === "command")) return;
  throw new OrcaError(
    statusOf(state) === "interrupted"
      ? undoMessages.sessionInterrupted({ id })
      : undoMessages.sessionAtWork({ id }),
    ErrorCode.conflict,
    "atWork",
  );
}

/** What the user should know before they rely on an undo of these records. */
export function warningsAbout(records: ChangeRecord[], session: Session): Phrase[] {
  const about = (say: (values: { paths: Phrase }) => Phrase, paths: string[]) =>
    paths.length > 0 ? [say({ paths: listed([...new Set(paths)]) })] : [];
  const all = records.map(({ payload }) => payload);
  const turnIds = new Set(all.map(({ turnId }) => turnId));
  const ledger = ledgerOf(session.journal);
  return [
    ...(ledger.hasGapIn(turnIds) ? [undoMessages.gapStays()] : []),
    ...about(
      undoMessages.uncovered,
      all.flatMap(({ uncovered }) => uncovered),
    ),
    ...about(
      undoMessages.besideBackground,
      ledger.unconfirmedIn(turnIds, records.at(-1)?.seq ?? Infinity),
    ),
    ...about(
      undoMessages.afterCrash,
      all.flatMap(({ late, edits }) => (late ? edits.map(({ path }) => path) : [])),
    ),
    ...about(
      undoMessages.besideOtherSession,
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

function requireBranch(changes: Change[], workspace: string): void {
  const [branch, madeOn] = [branchOf(workspace), branchesOf(changes, workspace)];
  if (!branch || madeOn.every((each) => each === branch)) return;
  throw new OrcaError(
    undoMessages.otherBranch({ madeOn: joined(madeOn, "and"), branch }),
    ErrorCode.conflict,
    "force",
  );
}

async function planGit(changes: Change[], workspace: string, { git, blobs }: ReversalServices) {
  const records = {
    edits: changes
      .flatMap((change) => change.git ?? [])
      .map((edit) => ({ ...edit, gitDir: resolve(workspace, edit.gitDir) })),
    spares: changes
      .flatMap((change) => change.spares ?? [])
      .map((spare) => ({ ...spare, path: resolve(workspace, spare.path) })),
    commits: changes.flatMap((change) => change.commits ?? []),
    versionBefore: (file: string) =>
      changes
        .flatMap(({ hidden = [] }) => hidden)
        .find(({ path }) => resolve(workspace, path) === file)?.before,
  };
  const plan = new GitReversal(records, git, blobs);
  await plan.plan();
  return plan;
}

/** The edits of files that go back, with git's own files as the last of them. */
async function editsToReverse(
  changes: Change[],
  plan: GitReversal,
  workspace: string,
  blobs: Blobs,
) {
  const movers = changes.filter(({ git }) =>
    git?.some((edit) => isMove(edit) && !edit.key.startsWith(INDEX)),
  );
  const moverIds = new Set(movers.map(({ callId }) => callId));
  const others: string[] = [];
  const edits = changes.flatMap((change) =>
    [...change.edits, ...(change.hidden ?? [])].filter(({ path }) => {
      const absolute = resolve(workspace, path);
      const isOthers = moverIds.has(change.callId) && plan.isOthers(absolute);
      if (isOthers) others.push(path);
      return !isOthers && !plan.keepsOwn(absolute) && !plan.files.targets.has(absolute);
    }),
  );
  for (const [path, wanted] of plan.files.targets)
    edits.push({
      path: nameIn(workspace, path),
      before: wanted,
      after: statsAt(path) && (await blobs.capture(path)),
    });
  return { edits, others };
}

export async function applyReversal(
  session: Session,
  request: Reversal,
  services: ReversalServices,
): Promise<Worded<Restoration>> {
  const { action, changes, records = [], hunkId, dryRun, force, skipConflicts } = request;
  const { blobs, intents, tracker } = services;
  const { workspace } = session.state;
  const branch = branchOf(workspace);
  if (!force) requireBranch(changes, workspace);
  const plan = await planGit(changes, workspace, services);
  const { edits, others } = await editsToReverse(changes, plan, workspace, blobs);
  const restorer = new Restorer(workspace, blobs);
  const { writes, conflicts } = await restorer.plan(edits, request);

  const absolute = ({ path }: { path: string }) => resolve(workspace, path);
  const reviewed = new Set(changes.flatMap((change) => change.edits.map(({ path }) => path)));
  const isState = (edit: { path: string }) => plan.isState(absolute(edit));
  // Output that has been built again since is no reason to hold up the rest.
  const inTheWay = [...conflicts].filter(([path]) => reviewed.has(path) || isState({ path }));
  if (inTheWay.length > 0 && !skipConflicts) {
    throw new OrcaError(
      undoMessages.laterEdits({
        conflicts: listed(
          inTheWay.map(([, why]) => why),
          "clauses",
        ),
      }),
      ErrorCode.conflict,
      "skipConflicts",
    );
  }
  const named = <Each extends { gitDir: string }>(list: Each[]) =>
    list.map((each) => ({ ...each, gitDir: nameIn(workspace, each.gitDir) }));
  if (!dryRun) {
    const made = writes
      .filter((write) => !isState(write))
      .map(({ path, before, after }): Edit => ({ path, before, after }));
    const some = <Item>(list: Item[]) => (list.length > 0 ? list : undefined);
    const restored = {
      action,
      branch,
      edits: made.filter(({ path }) => reviewed.has(path)),
      hidden: some(made.filter(({ path }) => !reviewed.has(path))),
      git: some(named(plan.made)),
      records,
      hunkId,
    };
    requireIdle(session);
    const write = () => intents.carryOut(session, restorer, writes);
    await (tracker ? tracker.writing(writes.map(absolute), write) : write()).catch(
      (error: unknown) => {
        intents.end(session);
        throw error;
      },
    );
    // Only now is git sure to have what the restored refs name, which the packs build on.
    const packs = await packAbandoned(plan.made, (commonDir) => commonDir, services);
    const spares = some(packs.map((pack) => ({ ...pack, path: nameIn(workspace, pack.path) })));
    intents.end(session);
    session.journal.append("changes.restored", { ...restored, spares });
  }
  const gone = plan.removed.map((gitDir) =>
    undoGitMessages.repositoryRemoved({ path: nameIn(workspace, gitDir) }),
  );
  const moves = [...describeMoves(named(plan.made)), ...gone];
  return {
    files: writes.filter((write) => !isState(write) && !isGitPath(write.path)).map(describe),
    git: moves.length > 0 ? moves : undefined,
    conflicts: [...conflicts.values()],
    warnings: [
      ...describeLeft(named(plan.left)),
      ...(others.length > 0 ? [undoMessages.othersCommits({ paths: listed(others) })] : []),
    ],
  };
}
