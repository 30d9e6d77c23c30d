// Drives each attempt from its place in the queue to its report. Every step can be
// repeated, so a new daemon drives the unfinished attempts again from the top.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { OrcaError, type TaskStatus, type TurnResult, type TurnStatus } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { type Phrase, englishOf, phraseFrom, phraseOf } from "../../../base/phrases.ts";
import { conversationOf } from "../../../context/conversation.ts";
import { type Lease, type Task, headingOf, idLineOf } from "../../../scheduler/tasks.ts";
import type { Session } from "../../../session/session.ts";
import { unapprovedSince } from "../../../turn/unanswered.ts";
import { withoutKeys } from "../../../commands/environment.ts";
import { mayReadUnasked } from "../../../policy/visibility.ts";
import { addWorktree } from "../../../workspace/worktrees.ts";
import type { SubagentParts } from "./parts.ts";
import { type Child, attemptOf, digestOf } from "./records.ts";
import { continuationLineOf, reportOf } from "./report.ts";
import { surveyWorktree } from "./worktree-work.ts";

type Ending = {
  status: Exclude<TaskStatus, "queued" | "running">;
  answer?: string;
  error?: Phrase;
  turnStatus?: TurnStatus;
};

export class Attempts {
  /** The task of each child that has an unfinished attempt. */
  private readonly taskIdByChild = new Map<string, string>();
  /** How each attempt that is being stopped will end. */
  private readonly stopping = new Map<string, Ending>();

  constructor(private readonly parts: SubagentParts) {
    parts.runtime.tasks.setStopper("subagent", (task, error) =>
      this.stop(task, { status: "cancelled", error }),
    );
    parts.runtime.tasks.setReporter("subagent", (task) => {
      const child = parts.records.get(attemptOf(task).childId);
      return child ? reportOf(task, child) : "";
    });
  }

  runningTaskOf(childId: string): Task | undefined {
    const id = this.taskIdByChild.get(childId);
    return id === undefined ? undefined : this.parts.runtime.tasks.get(id);
  }

  /** After a reboot nothing of an attempt's authority is left, so it ends, and can be resumed. */
  async recover(): Promise<void> {
    const { runtime, sessions } = this.parts;
    const unfinished = runtime.tasks.unfinished().filter(({ type }) => type === "subagent");
    const orphans = unfinished.filter((task) => !sessions.get(task.sessionId).env);
    const ending = { status: "indeterminate", error: turnMessages.machineRestarted() } as const;
    await Promise.all(orphans.map((task) => this.stop(task, ending)));
    for (const task of unfinished)
      if (!orphans.includes(task)) this.drive(runtime.tasks.takeOver(task.id));
  }

  drive(task: Task): void {
    this.taskIdByChild.set(attemptOf(task).childId, task.id);
    this.run(task).catch((error: unknown) =>
      this.conclude(task, { status: "failed", error: phraseOf(error) }),
    );
  }

  private async run(task: Task): Promise<void> {
    const { runtime, sessions, leases, ledger } = this.parts;
    const { childId, scope, prompt, mode, unattended, schema } = attemptOf(task);
    const isOver = () => this.stopping.has(task.id) || !runtime.tasks.holds(task);
    const isUnderWay = sessions.journals.turnWithKey(childId, task.id) !== undefined;
    if (!isUnderWay) await leases.acquire(task.id);
    if (isOver()) return;
    const session = sessions.exists(childId) ? sessions.get(childId) : await this.openSession(task);
    if (isOver()) return;

    const turnId = sessions.journals.once(childId, task.id, () => {
      const { model } = this.childOf(task);
      session.update({ title: task.description, settings: { mode, model } });
      session.root.journal.append("subagent.started", {
        id: task.id,
        description: task.description,
        continuationId: childId,
      });
      const format =
        schema &&
        `\n\nYour final message must be only JSON that fits this schema: ${JSON.stringify(schema)}`;
      const options = { headless: true, unattended, budget: ledger.limitsForChild(scope) };
      return session.enqueue({ input: [{ type: "text", text: prompt + (format ?? "") }], options });
    });
    await runtime.tasks.ended(turnId);
    const result = session.state.lastTurn;
    if (!isOver()) await surveyWorktree(task, this.parts);
    if (result && !isOver()) this.endWith(task, session, ledger.restated(scope, result));
  }

  private async openSession(task: Task): Promise<Session> {
    const { runtime, sessions, children, records } = this.parts;
    const child = this.childOf(task);
    const parent = sessions.get(child.parentId);
    let { cwd, workspace } = parent.state;
    if (child.isolated) {
      const scope = parent.scope();
      const { path, branch } =
        child.worktree ??
        (await addWorktree(
          { children, workspace, env: withoutKeys(scope), home: runtime.home },
          {
            branch: `orca/agent-${child.id}`,
            mayExist: true,
            // The model can write .worktreeinclude, and must not get a hidden file that way.
            mayCopy: (file) => mayReadUnasked(scope, file),
          },
        ));
      const worktree = { path, branch };
      records.save({ ...this.childOf(task), worktree });
      const sameFolder = join(worktree.path, relative(workspace, cwd));
      [cwd, workspace] = [existsSync(sameFolder) ? sameFolder : worktree.path, worktree.path];
    }
    const settings = {
      mode: attemptOf(task).mode,
      model: child.model,
      effort: parent.state.settings.effort,
    };
    return sessions.create({ cwd, workspace, settings, parentId: parent.id }, undefined, child.id);
  }

  private endWith(task: Task, { root, id }: Session, result: TurnResult): void {
    const { status, answer, budget } = result;
    const message = result.message && phraseFrom(result.message, result.wordings?.message);
    this.conclude(task, {
      status: status === "success" ? "completed" : status === "cancelled" ? status : "failed",
      answer,
      error: message ?? unapprovedSince(root.journal, task.createdAt, id)?.message,
      turnStatus: status,
    });
    // These concern the whole tree: its parent would only run into the same wall.
    const endsRoot = status === "approval_required" || status === "budget_exhausted";
    if (endsRoot && root.state.turn?.turnId === attemptOf(task).scope)
      void root.runner.end({ status, message, budget });
  }

  private async stop(task: Task, asked: Ending): Promise<void> {
    const { sessions, runtime } = this.parts;
    const { childId } = attemptOf(task);
    const ending = this.stopping.get(task.id) ?? asked;
    this.stopping.set(task.id, ending);
    const turnId = sessions.journals.turnWithKey(childId, task.id);
    if (turnId) await sessions.get(childId).stop(ending.error ?? "");
    const answer = turnId && sessions.get(childId).state.lastTurn?.answer;
    await surveyWorktree(task, this.parts);
    this.conclude(runtime.tasks.require(task.id), { ...ending, answer });
    this.stopping.delete(task.id);
  }

  /** The checkpoint, the task's end and the parent's message commit together. */
  private conclude(lease: Lease, { status, answer = "", error, turnStatus }: Ending): void {
    const { runtime, sessions, records } = this.parts;
    if (!runtime.tasks.holds(lease)) return;
    const task = runtime.tasks.require(lease.id);
    const attempt = attemptOf(task);
    const child = records.save({ ...this.childOf(task), ...this.checkpointOf(attempt.childId) });
    const continuation = {
      continuationId: child.id,
      attemptId: task.id,
      checkpointId: child.checkpoint?.id,
      resumable: !child.worktree || existsSync(child.worktree.path),
      indeterminate: this.endedInDoubt(child.id),
    };
    this.taskIdByChild.delete(child.id);
    runtime.tasks.update(lease, {
      status,
      continuation,
      detail: { ...attempt, end: { answer, error: error && englishOf(error), turnStatus } },
    });

    const parent = sessions.get(child.parentId);
    const { id, description } = task;
    parent.root.journal.append("subagent.completed", {
      id,
      description,
      continuationId: child.id,
      status,
      output: answer,
      error: error ?? null,
    });
    if (!attempt.background) return;
    // The same words as `task_wait` gives, so that a parent which waited does not read them twice.
    const ended = runtime.tasks.require(id);
    parent.tell("subagent", `${headingOf(ended)}\n${reportOf(ended, child)}`, {
      wakes: status === "completed" || status === "failed",
      unlessShown: true,
      forModel: [idLineOf(ended), continuationLineOf(child)],
    });
  }

  private checkpointOf(childId: string): Pick<Child, "checkpoint"> {
    const { sessions } = this.parts;
    if (!sessions.exists(childId)) return {};
    const { journal } = sessions.get(childId);
    const { messages, lastMessageId: id } = conversationOf(journal);
    return {
      checkpoint: { id, messages: messages.length, digest: digestOf(journal, messages.length) },
    };
  }

  /** Whether a call had an unknown outcome that the child never got to look into. */
  private endedInDoubt(childId: string): boolean {
    const { sessions } = this.parts;
    if (!sessions.exists(childId)) return false;
    const { journal } = sessions.get(childId);
    const lastMessageSeq = Number(conversationOf(journal).lastMessageId.slice(1));
    return [...journal.events(lastMessageSeq)].some(
      (event) => event.type === "tool.call.completed" && event.payload.status === "indeterminate",
    );
  }

  private childOf(task: Task): Child {
    const child = this.parts.records.get(attemptOf(task).childId);
    if (!child) throw new OrcaError(subagentMessages.gone({ id: task.id }));
    return child;
  }
}
