// Starting subagents. Every check comes before the first write, so a refusal starts nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ErrorCode, type Mode, OrcaError, type TaskStatus, type TurnStatus } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { newId } from "../../../base/ids.ts";
import { jsonIn } from "../../../base/text.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import { modesByPower } from "../../../policy/decide.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import { howToCall } from "../../../tools/tool.ts";
import { limitsOf } from "../../../turn/budget.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { Attempts } from "./attempts.ts";
import type { SubagentParts } from "./parts.ts";
import type { AgentDefinition } from "./built-in.ts";
import { findAgent } from "./definitions.ts";
import { type Attempt, type Child, attemptOf, digestOf } from "./records.ts";
import { reportOf } from "./report.ts";
import { resultChecker } from "./result-schema.ts";
import { narrowed } from "./tool-list.ts";

const TIERS = ["local", "flash", "mid", "frontier"] as const;
/** Claude Code's names for sizes of model. */
const tierAliases: Record<string, string> = { haiku: "flash", sonnet: "mid", opus: "frontier" };
const MAX_DESCRIPTION_LENGTH = 200;
const maxDepthOf = ({ config }: SessionScope): number =>
  config.subagents?.max_depth ?? otherDefaults["subagents.max_depth"];

export interface Launch {
  /** Launching again with the same id starts nothing new. */
  taskId: string;
  parent: SessionScope;
  /** The turn or workflow that owns it. */
  ownerId: string;
  /** The most authority that it may have. */
  mode: Mode;
  unattended?: boolean;
  description: string;
  prompt: string;
  type?: string;
  model?: string;
  background?: boolean;
  isolation?: "none" | "worktree";
  schema?: object;
  /** A continuation id, or the id of one of that subagent's tasks. */
  resumeFrom?: string;
}

export interface SubagentOutcome {
  status: TaskStatus;
  /** Its answer alone; parsed, if it was given a schema. */
  result: unknown;
  error: string | undefined;
  /** How its turn ended, if it had one. */
  turnStatus: TurnStatus | undefined;
  /** For a model to read. */
  report: string;
}

export class Subagents {
  readonly attempts: Attempts;

  constructor(readonly parts: SubagentParts) {
    this.attempts = new Attempts(parts);
  }

  mayDelegate(scope: SessionScope): boolean {
    const depth = scope.journal.state.parentId ? this.find(scope.sessionId).depth : 0;
    return depth < maxDepthOf(scope);
  }

  async launch(request: Launch): Promise<Task> {
    const { runtime, sessions, leases, records, ledger } = this.parts;
    const { taskId, parent, ownerId, prompt, schema } = request;
    const agent = request.resumeFrom ? undefined : await findAgent(parent, request.type);
    if (schema) await resultChecker(schema);
    const launched = runtime.tasks.get(taskId);
    if (launched) return launched;
    if (!prompt.trim()) throw new OrcaError(subagentMessages.emptyPrompt());
    const masked = agent && {
      ...agent,
      description: parent.secrets.mask(agent.description),
      role: parent.secrets.mask(agent.role),
    };
    const child = masked ? this.newChild(request, masked) : this.continuedChild(request);

    const scope = this.scopeOf(parent.sessionId, ownerId);
    // The root's mode may have been lowered since the workflow or the parent began.
    const ceilings = [request.mode, sessions.get(child.rootId).state.settings.mode];
    const lowest = modesByPower.find((each) => ceilings.includes(each));
    const mode = (!child.agent.readOnly && lowest) || "plan";
    const { background = false, unattended = false } = request;
    const detail: Attempt = {
      childId: child.id,
      scope,
      prompt: parent.secrets.mask(prompt),
      mode,
      unattended,
      background,
      schema,
    };
    const {
      max_running: maxRunning = otherDefaults["subagents.max_running"],
      max_queued: maxQueued = otherDefaults["subagents.max_queued"],
    } = parent.config.subagents ?? {};
    const task = leases.join(scope, { maxRunning, maxQueued }, () =>
      runtime.tasks.create({
        id: taskId,
        type: "subagent",
        sessionId: parent.sessionId,
        ownerId,
        status: "queued",
        announced: true,
        description: request.description.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
        continuation: {
          continuationId: child.id,
          attemptId: taskId,
          checkpointId: child.checkpoint?.id,
          resumable: false,
          indeterminate: false,
        },
        detail,
      }),
    );
    records.save(child);
    const { turn } = parent.journal.state;
    const rootTurn = turn?.turnId === scope ? turn : undefined;
    ledger.open(scope, limitsOf(rootTurn?.options ?? {}, parent.config), rootTurn);
    this.attempts.drive(task);
    return task;
  }

  async outcome(taskId: string): Promise<SubagentOutcome> {
    const task = await this.parts.runtime.tasks.ended(taskId);
    const { childId, schema, end: { answer = "", error, turnStatus } = {} } = attemptOf(task);
    const result = schema && task.status === "completed" ? jsonIn(answer) : answer;
    return {
      status: task.status,
      result,
      error,
      turnStatus,
      report: reportOf(task, this.find(childId)),
    };
  }

  /** Whether it completed, with no call refused for want of an approval. */
  isWhole(task: Task): boolean {
    return task.status === "completed" && !attemptOf(task).end?.error;
  }

  /** Runs `wait` with the session's lease given up, if it is a subagent's. */
  whileWaiting<Value>(sessionId: string, wait: () => Promise<Value>): Promise<Value> {
    const task = this.attempts.runningTaskOf(sessionId);
    return task ? this.parts.leases.whileWaiting(task.id, wait) : wait();
  }

  /**
   * The root task of work that a session does for `ownerId`. A workflow that a turn started
   * belongs to that turn's scope, and a subagent's work to the subagent's.
   */
  scopeOf(sessionId: string, ownerId: string): string {
    const own = this.attempts.runningTaskOf(sessionId);
    if (own) return attemptOf(own).scope;
    const { tasks } = this.parts.runtime;
    const above = tasks.get(ownerId)?.ownerId;
    return above && tasks.get(above) ? above : ownerId;
  }

  find(id: string): Child {
    const { records, runtime } = this.parts;
    const child = records.get(runtime.tasks.get(id)?.continuation?.continuationId ?? id);
    if (!child) throw new OrcaError(subagentMessages.notFound({ id }), ErrorCode.notFound);
    return child;
  }

  /** Only its own parent, or the root, may direct a subagent. */
  findOwn(id: string, sessionId: string): Child {
    const child = this.find(id);
    if (child.parentId === sessionId || child.rootId === sessionId) return child;
    throw new OrcaError(subagentMessages.ofAnotherSession({ id }));
  }

  /** Adds words to a running subagent's turn. */
  steer(child: Child, text: string): Task {
    const { sessions, records } = this.parts;
    const task = this.attempts.runningTaskOf(child.id);
    const session = sessions.exists(child.id) ? sessions.get(child.id) : undefined;
    if (!task) throw new OrcaError(subagentMessages.finished(), ErrorCode.conflict);
    if (!session?.runner.takesSteering)
      throw new OrcaError(subagentMessages.notSteerable(), ErrorCode.conflict);
    session.steer({ input: [{ type: "text", text }] });
    records.save({ ...child, revision: child.revision + 1 });
    return task;
  }

  private newChild({ parent, taskId, isolation, model }: Launch, agent: AgentDefinition): Child {
    const above = this.parts.records.get(parent.sessionId);
    const depth = (above?.depth ?? 0) + 1;
    if (depth > maxDepthOf(parent))
      throw new OrcaError(subagentMessages.tooDeep({ limit: maxDepthOf(parent) }));
    const isolated = isolation === "worktree";
    if (isolated && !existsSync(join(parent.workspace, ".git"))) {
      throw new OrcaError(subagentMessages.needsRepository({ workspace: parent.workspace }));
    }
    const inherited = above?.agent.tools ?? parent.journal.state.settings.tools ?? undefined;
    const deniedTools = [...(above?.agent.deniedTools ?? []), ...(agent.deniedTools ?? [])];
    return {
      id: newId(),
      parentId: parent.sessionId,
      rootId: above?.rootId ?? parent.sessionId,
      depth,
      agent: { ...agent, tools: narrowed(agent.tools, inherited), deniedTools },
      model: this.modelFor(parent, model || agent.model),
      isolated,
      firstTaskId: taskId,
      lastTaskId: taskId,
      revision: 1,
    };
  }

  private continuedChild({ parent, taskId, resumeFrom = "", model }: Launch): Child {
    const child = this.findOwn(resumeFrom, parent.sessionId);
    const { worktree, checkpoint } = child;
    if (child.parentId !== parent.sessionId) throw new OrcaError(subagentMessages.notItsParent());
    if (this.attempts.runningTaskOf(child.id)) {
      throw new OrcaError(
        subagentMessages.runningUseMessage({
          call: howToCall("subagent_message", "task_id, message"),
        }),
        ErrorCode.conflict,
      );
    }
    if (worktree && !existsSync(worktree.path)) {
      throw new OrcaError(subagentMessages.worktreeGone({ path: worktree.path }));
    }
    if (
      checkpoint &&
      digestOf(this.parts.sessions.get(child.id).journal, checkpoint.messages) !== checkpoint.digest
    ) {
      throw new OrcaError(subagentMessages.checkpointMismatch());
    }
    return {
      ...child,
      model: model ? this.modelFor(parent, model) : child.model,
      lastTaskId: taskId,
      revision: child.revision + 1,
    };
  }

  /** A tier that has no model in `[roles]` is served by the parent's. */
  private modelFor(parent: SessionScope, asked: string | undefined): string {
    const tier = TIERS.find((name) => name === asked || name === tierAliases[asked ?? ""]);
    const name = tier ? parent.config.roles?.[tier] : asked === "inherit" ? undefined : asked;
    return this.parts.runtime.agent.models.describe(
      name ?? parent.journal.state.settings.model,
      parent,
    ).name;
  }
}
