// Who works in a worktree.
import { type BusyWorktree, ErrorCode, OrcaError, type Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import type { Phrase } from "../../../base/phrases.ts";
import { isWithin } from "../../../base/real-path.ts";
import { workspaceOf } from "../../../base/repository.ts";
import type { Tasks } from "../../../scheduler/tasks.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Terminals } from "../../work/terminals/terminals.ts";
import type { Registry } from "./registry.ts";

const MAX_IDLE_SESSIONS = 5;

export class Activity {
  constructor(
    private readonly registry: Registry,
    private readonly sessions: Sessions,
    private readonly tasks: Tasks,
    private readonly terminals: Terminals,
  ) {}

  /** Takes stock once, for any number of worktrees. */
  survey(): (worktree: Worktree) => BusyWorktree {
    const busy = this.sessions.journals.busySessions();
    const idle = this.registry.recentSessions().filter(({ status }) => status === "idle");
    const terminals = this.terminals
      .list()
      .map((terminal) => ({ terminal, workspace: workspaceOf(terminal.cwd) }));
    return (worktree) => {
      const isHere = ({ workspace }: { workspace: string }) => workspace === worktree.path;
      return {
        ...worktree,
        sessions: [...busy.filter(isHere), ...idle.filter(isHere).slice(0, MAX_IDLE_SESSIONS)],
        terminals: terminals.filter(isHere).map(({ terminal }) => terminal),
      };
    };
  }

  wasEnteredSince(path: string, time: number): boolean {
    const starts = [...this.registry.recentSessions(), ...this.terminals.list()];
    return starts.some(({ cwd, createdAt }) => createdAt >= time && isWithin(cwd, path));
  }

  /** A turn that is under way may leave its files half changed. */
  refuseTurns({ path, name }: Worktree): void {
    const session = this.sessions.journals.busySessions().find(({ cwd }) => isWithin(cwd, path));
    if (session)
      throw inUse(
        name,
        worktreeMessages.sessionAtWork({ id: session.id, status: session.status }),
        `orca stop ${session.id}`,
      );
  }

  refuseAnyWork(worktree: Worktree): void {
    const { path, name } = worktree;
    this.refuseTurns(worktree);
    const terminal = this.terminals
      .list()
      .find(({ cwd, status }) => status === "running" && isWithin(cwd, path));
    if (terminal)
      throw inUse(
        name,
        worktreeMessages.terminalOpen({ id: terminal.id }),
        `orca terminal close ${terminal.id}`,
      );
    const task = this.tasks.unfinished().find(({ sessionId }) => {
      const cwd = this.sessions.journals.summary(sessionId)?.cwd;
      return cwd !== undefined && isWithin(cwd, path);
    });
    if (task)
      throw inUse(name, worktreeMessages.taskRunning({ id: task.id }), `orca task stop ${task.id}`);
  }
}

const inUse = (name: string, cause: Phrase, remedy: string) =>
  new OrcaError(worktreeMessages.inUse({ name, cause, remedy }), ErrorCode.conflict);
