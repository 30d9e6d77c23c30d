import { OrcaError, isRewound, type Restoration, type StoredEvent, textOfInput } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { oneAtATime } from "../../../base/async.ts";
import { englishOf } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { MethodHandlers } from "../../../session/feature.ts";
import type { Session } from "../../../session/session.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { Blobs } from "./blobs.ts";
import { diffMethods } from "./diff-methods.ts";
import { IgnoredFolders } from "./ignored.ts";
import { type ChangeRecord, type Ledger, ledgerOf } from "./ledger.ts";
import { partOf } from "./part.ts";
import {
  type Change,
  type ReversalServices,
  type Reversal,
  requireIdle,
  applyReversal,
  warningsAbout,
} from "./reversal.ts";
import type { Trackers } from "./trackers.ts";
import { isFolder, isGitPath, listed } from "./versions.ts";

const SOURCE = "changes";
const PROMPT_START_LENGTH = 200;
const NOTHING: Restoration = { files: [], conflicts: [], warnings: [] };

const editsIn = (records: ChangeRecord[]) => records.flatMap(({ payload }) => payload.edits);

/** A file goes back as far as its last change without a snapshot. Earlier edits could only conflict. */
function reversibleIn(records: ChangeRecord[]): Change[] {
  const uncoveredAt = new Map(
    records.flatMap(({ seq, payload }) => payload.uncovered.map((path) => [path, seq] as const)),
  );
  return records.map(({ seq, payload }) => {
    const isCovered = ({ path }: { path: string }) => seq > (uncoveredAt.get(path) ?? 0);
    return {
      ...payload,
      edits: payload.edits.filter(isCovered),
      hidden: payload.hidden?.filter(isCovered),
    };
  });
}

/** The records of the latest turn that has any left. */
function latestTurnOf({ inEffect }: Pick<Ledger, "inEffect">): ChangeRecord[] {
  return inEffect.filter(({ payload }) => payload.turnId === inEffect.at(-1)?.payload.turnId);
}

const allPrompts = defineProjection<StoredEvent<"turn.started">[]>({
  initial: () => [],
  apply(prompts, event) {
    if (event.type === "turn.started") prompts.push(event);
  },
  seesRewound: true,
});

export function changeMethods(
  sessions: Sessions,
  trackers: Trackers,
  home: string,
  {
    gitFor,
    intents,
  }: {
    gitFor: (session: Session) => ReversalServices["git"];
    intents: ReversalServices["intents"];
  },
): MethodHandlers {
  /** Requests about one workspace run one at a time, on records that are up to date. */
  function inTurn<Value>(
    sessionId: string,
    work: (session: Session, ledger: Ledger, blobs: Blobs) => Promise<Value>,
  ): Promise<Value> {
    const session = sessions.get(sessionId).root;
    const { workspace } = session.state;
    return oneAtATime(`review of ${workspace}`, async () => {
      await trackers.activeIn(workspace)?.settled();
      await session.journal.prepare();
      const ledger = ledgerOf(session.journal);
      return work(session, ledger, new Blobs(home, session.id));
    });
  }

  /** `news` is for the model, and is followed by the names of the files. */
  async function restore(session: Session, blobs: Blobs, request: Reversal, news?: string) {
    const tracker = trackers.activeIn(session.state.workspace);
    const result = await applyReversal(session, request, {
      git: gitFor(session),
      intents,
      blobs,
      tracker,
    });
    const names = result.files.map(({ path, action }) =>
      action === "removed" ? `${path} (removed)` : path,
    );
    if (news && !request.dryRun && names.length > 0)
      session.tell(
        SOURCE,
        `${news}: ${englishOf(listed(names))}. Read a file again before you rely on it.`,
      );
    if (news && !request.dryRun && result.git)
      session.tell(
        SOURCE,
        `The user moved git's state too: ${englishOf(listed(result.git, "clauses"))}.`,
      );
    return result;
  }

  async function undo(
    session: Session,
    blobs: Blobs,
    records: ChangeRecord[],
    request: Omit<Reversal, "changes">,
    news?: string,
  ): Promise<Worded<Restoration>> {
    const whole = { changes: reversibleIn(records), records: records.map(({ seq }) => seq) };
    const result = await restore(session, blobs, { ...request, ...whole }, news);
    return { ...result, warnings: [...result.warnings, ...warningsAbout(records, session)] };
  }

  return {
    ...diffMethods(({ sessionId, env, of = "session" }, peer) =>
      inTurn(sessionId, async (session, ledger) => {
        const records = of === "turn" ? latestTurnOf(ledger) : ledger.inEffect;
        const edits =
          of === "turn" ? editsIn(records) : of === "session" ? ledger.history : ledger.unreviewed;
        const scope = session.scope(session.env ?? (await peer.environment(env)));
        const uncovered = new Set(records.flatMap(({ payload }) => payload.uncovered));
        return {
          scope,
          edits,
          uncovered: [...uncovered],
          ignored: ignoredFoldersIn(records, scope.workspace),
        };
      }),
    ),

    "changes/undo": ({ sessionId, background, ...how }) =>
      inTurn(sessionId, async (session, ledger, blobs) => {
        requireIdle(session);
        const records = latestTurnOf(
          background ? { inEffect: ledger.inEffectOrUnconfirmed } : ledger,
        );
        const turnId = records[0]?.payload.turnId;
        if (!turnId) {
          throw new OrcaError(
            ledger.inEffectOrUnconfirmed.length > 0
              ? undoMessages.onlyBackground({ id: session.id })
              : undoMessages.nothingToUndo({ id: session.id }),
          );
        }
        for (const taskId of new Set(records.flatMap(({ payload }) => payload.awaitsTask ?? [])))
          if (background && !how.dryRun) session.journal.append("changes.confirmed", { taskId });
        const started = session.journal
          .project(allPrompts)
          .find(({ payload }) => payload.turnId === turnId);
        const news = "The user undid your latest changes to these files";
        const result = await undo(session, blobs, records, { ...how, action: "undo" }, news);
        return { ...result, prompt: started && textOfInput(started.payload.input) };
      }),

    "changes/redo": ({ sessionId, ...how }) =>
      inTurn(sessionId, async (session, { redoable }, blobs) => {
        requireIdle(session);
        const last = redoable.at(-1)?.payload;
        if (!last) throw new OrcaError(undoMessages.nothingToRedo({ id: session.id }));
        const request = {
          ...how,
          changes: [last],
          records: last.records,
          hunkId: last.hunkId,
          action: "redo" as const,
        };
        return restore(
          session,
          blobs,
          request,
          "The user brought back your changes to these files",
        );
      }),

    "changes/revert": ({ sessionId, path, hunkId, movedFrom, revisions, ...how }) =>
      inTurn(sessionId, async (session, ledger, blobs) => {
        requireIdle(session);
        const part = { path, hunkId, movedFrom, revisions };
        const { chosen, folders } = await partOf(ledger, blobs, part);
        const edits = [...folders, ...chosen];
        const paths = new Set(chosen.map((edit) => edit.path));
        const branches = ledger.inEffect
          .filter(({ payload }) => payload.edits.some((edit) => paths.has(edit.path)))
          .map(({ payload }) => ({ branch: payload.branch, edits: [] }));
        const news = `The user reverted ${hunkId ? "part of " : ""}your changes to these files`;
        return restore(
          session,
          blobs,
          { ...how, action: "revert", changes: [...branches, { edits }], hunkId },
          news,
        );
      }),

    "changes/keep": (part) =>
      inTurn(part.sessionId, async ({ journal }, ledger, blobs) => {
        const { chosen, rest } = await partOf(ledger, blobs, part);
        await blobs.save(rest.flatMap(({ before, after }) => [before, after]));
        journal.append("changes.kept", { paths: chosen.map(({ path }) => path), rest });
        return {};
      }),

    "session/rewind": ({ sessionId, at, scope = "both", ...how }) =>
      inTurn(sessionId, async (session, { inEffect }, blobs) => {
        requireIdle(session);
        const end = session.endOfMessage(at);
        // A prompt that stayed would be answered again, so the conversation returns to just before it.
        const [message] = session.journal.events(Number(at.slice(1)) - 1);
        const prompt = message?.type === "turn.started" ? message : undefined;
        const toSeq = prompt ? prompt.seq - 1 : end;
        const later = inEffect.filter(({ seq }) => seq > toSeq);
        const news = "The user returned these files to an earlier point of this conversation";
        const request = { ...how, action: "rewind" as const };
        const result =
          scope === "conversation" || later.length === 0
            ? NOTHING
            : await undo(session, blobs, later, request, scope === "code" ? news : undefined);
        if (scope === "code") return result;

        if (!how.dryRun) session.rewind(toSeq);
        const stayed = scope === "both" ? result.conflicts : filesIn(later);
        if (!how.dryRun && stayed.length > 0) {
          const text = "The conversation was rewound, and these files keep changes made since";
          session.tell(SOURCE, `${text}: ${englishOf(listed(stayed))}.`);
        }
        return { ...result, prompt: prompt && textOfInput(prompt.payload.input) };
      }),

    async "session/prompts"({ sessionId }) {
      const { journal } = sessions.get(sessionId);
      await journal.prepare();
      const { inEffect } = ledgerOf(journal);
      const prompts = journal
        .project(allPrompts)
        .filter(({ seq, payload }) => !payload.source && !isRewound(journal.state, seq))
        .map(({ at, payload: { messageId, turnId, input } }) => ({
          messageId,
          at,
          text: textOfInput(input).slice(0, PROMPT_START_LENGTH).toWellFormed(),
          changedFiles: filesIn(inEffect.filter(({ payload }) => payload.turnId === turnId)).length,
        }));
      return { prompts };
    },
  };
}

function ignoredFoldersIn(records: ChangeRecord[], workspace: string): string[] | undefined {
  const ignored = new IgnoredFolders(workspace);
  const paths = records
    .flatMap(({ payload }) => payload.hidden ?? [])
    .filter(({ path }) => !isGitPath(path));
  const folders = new Set(paths.flatMap(({ path }) => ignored.holderOf(`${path}/`) ?? []));
  return folders.size > 0 ? [...folders].map((folder) => `${folder}/`).sort() : undefined;
}

function filesIn(records: ChangeRecord[]): string[] {
  const files = editsIn(records).filter(({ before, after }) => !isFolder(after ?? before));
  return [...new Set(files.map(({ path }) => path))];
}
