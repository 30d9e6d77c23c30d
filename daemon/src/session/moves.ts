// Sessions follow their workspace when it is moved or renamed, once a client shows up there.
import { join, relative } from "node:path";
import {
  ErrorCode,
  OrcaError,
  type SessionState,
  type SessionSummary,
  type StoredEvent,
  statusOf,
} from "#protocol";
import { sessionMessages } from "#protocol/messages/daemon/sessions";
import { kindOf } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { ancestorsOf } from "../base/repository.ts";
import type { JournalStore } from "../journal/journal-store.ts";
import type { Store } from "../store/store.ts";
import { digestOf } from "../workspace/file.ts";
import { folderIdOf, movedBelow, renamedTo } from "./folder-identity.ts";
import { findMovedWorkspace } from "./moved-workspace.ts";
import type { Session } from "./session.ts";

/** What was last seen of a session's workspace. */
interface Sighting {
  folderId?: string;
  /** It vanished during one of the session's calls, so an undo is to make it again. */
  removedByCall?: boolean;
}

const isGone = (folder: string) => kindOf(folder) !== "folder";

/** Work under way keeps the paths that it began with. */
const isAtWork = (state: SessionState) =>
  !["idle", "interrupted"].includes(statusOf(state)) ||
  state.tasks.some(({ type }) => type !== "command");

export class Moves {
  private readonly sightings;
  /** By folder id: each path at which sessions know that folder. */
  private readonly paths;
  private readonly goneBeforeCall = new Set<string>();

  constructor(
    store: Store,
    private readonly sessions: { journals: JournalStore; get(id: string): Session },
  ) {
    this.sightings = store.table<Sighting>("session-folders");
    this.paths = store.table<string>("folder-paths");
  }

  /** Takes the folder that is now at the session's workspace, if there is one, as its own. */
  remember({ id, workspace }: SessionState): void {
    if (isGone(workspace)) return;
    const [folderId, last] = [folderIdOf(workspace), this.sightings.get([id])];
    if (folderId !== last?.folderId || last?.removedByCall) this.sightings.put([id], { folderId });
    const key = folderId && [folderId, digestOf(workspace)];
    if (key && !this.paths.get(key)) this.paths.put(key, workspace);
  }

  inherit(forkId: string, sourceId: string): void {
    this.sightings.put([forkId], this.sightings.get([sourceId]) ?? {});
  }

  forget(sessionId: string): void {
    this.sightings.remove([sessionId]);
    this.goneBeforeCall.delete(sessionId);
  }

  observe({ type }: StoredEvent, session: Session): void {
    const { id, state } = session.root;
    if (type === "turn.started" || type === "session.moved") this.remember(session.state);
    else if (type === "tool.call.started")
      this.goneBeforeCall[isGone(state.workspace) ? "add" : "delete"](id);
    else if (type === "tool.call.completed" && !this.goneBeforeCall.has(id))
      if (isGone(state.workspace))
        this.sightings.put([id], { ...this.sightings.get([id]), removedByCall: true });
  }

  /** Brings along the sessions of `cwd` and of each folder above it that had another path. */
  async followTo(cwd: string): Promise<void> {
    let hasMoved = false;
    for (const folder of ancestorsOf(realPathOf(cwd))) {
      const folderId = folderIdOf(folder);
      if (!folderId) continue;
      for (const { key, value: former } of this.paths.range({ prefix: [folderId] })) {
        // A bind mount shows one folder at two paths.
        if (realPathOf(former) === former && folderIdOf(former) === folderId) continue;
        const { leftBehind } = this.move(former, folder, folderId);
        if (!leftBehind) this.paths.remove(key);
        hasMoved = true;
      }
    }
    // Lists show only what is committed.
    if (hasMoved) await this.sessions.journals.committed();
  }

  /** Likewise, and a folder that took a renamed one's name does not get its sessions. */
  async settleAt(cwd: string): Promise<void> {
    await this.followTo(cwd);
    const latest = this.sessions.journals.latest(cwd);
    const place = latest && this.renamedPlaceOf(latest);
    if (place) await this.followTo(place);
  }

  /** For a session that the user named from `cwd`, which is stronger evidence of a move than `cwd` alone. */
  async followNamed({ id, workspace }: SessionSummary, cwd: string): Promise<void> {
    const { folderId, removedByCall } = this.sightings.get([id]) ?? {};
    if (isGone(cwd)) return;
    await this.followTo((folderId && movedBelow(cwd, workspace, folderId)) ?? cwd);
    const stays = this.sessions.journals.findExact(id).workspace === workspace;
    if (!stays || !isGone(workspace) || this.renamedPlaceOf({ id, workspace })) return;
    const { state, journal } = this.sessions.get(id);
    const folders = ancestorsOf(realPathOf(cwd));
    const folder = await findMovedWorkspace(folders, journal, {
      mayGuess: !folderId && !removedByCall,
    });
    if (!folder || this.isOlderNeighbour(folder, state)) return;
    this.move(workspace, folder, folderId);
    await journal.committed();
  }

  /** Runs what writes to the session's workspace, unless that would bring back its old place. */
  async whereItIs<Value>(session: Session, write: () => Value): Promise<Awaited<Value>> {
    const { id, workspace } = session.state;
    const place = this.renamedPlaceOf(session.state);
    if (place || (isGone(workspace) && !this.sightings.get([id])?.removedByCall)) {
      throw new OrcaError(
        place
          ? sessionMessages.folderMoved({ workspace, place, id })
          : sessionMessages.folderGone({ workspace, id }),
        ErrorCode.conflict,
      );
    }
    const result = await write();
    this.remember(session.state);
    return result;
  }

  private renamedPlaceOf({ id, workspace }: Pick<SessionState, "id" | "workspace">) {
    const folderId = this.sightings.get([id])?.folderId;
    const isElsewhere = folderId !== undefined && folderIdOf(workspace) !== folderId;
    return isElsewhere ? renamedTo(workspace, folderId) : undefined;
  }

  /** Whether a folder was a project in its own right before this session began. */
  private isOlderNeighbour(folder: string, { createdAt }: SessionState): boolean {
    return this.sessions.journals
      .inWorkspace(folder)
      .some((other) => other.createdAt < createdAt && !this.sessions.get(other.id).state.movedFrom);
  }

  /** Sessions that knew another folder at `former` stay. */
  private move(former: string, workspace: string, folderId: string | undefined) {
    let leftBehind = false;
    for (const { id } of this.sessions.journals.inWorkspace(former)) {
      if ((this.sightings.get([id])?.folderId ?? folderId) !== folderId) continue;
      const { state, journal } = this.sessions.get(id);
      if (state.workspace !== former) continue;
      const cwd = join(workspace, relative(former, state.cwd));
      if (isAtWork(state)) leftBehind = true;
      else journal.append("session.moved", { cwd, workspace });
    }
    return { leftBehind };
  }
}
