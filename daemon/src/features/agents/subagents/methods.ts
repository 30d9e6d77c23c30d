import { type Environment, ErrorCode, OrcaError, type SubagentInfo } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { newId } from "../../../base/ids.ts";
import { cutMiddle } from "../../../base/text.ts";
import { infoOf } from "../../../scheduler/tasks.ts";
import type { MethodHandlers, Peer } from "../../../session/feature.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { type Child, attemptOf } from "./records.ts";
import type { Launch, Subagents } from "./subagents.ts";

const MAX_REVIEW_DIFF_BYTES = 200_000;

/** The masked, unified diff of what there is to review; empty when nothing has changed. */
export type DiffSource = (scope: SessionScope) => Promise<string>;

export function subagentMethods(subagents: Subagents, diffOf: DiffSource): MethodHandlers {
  const { sessions, records, runtime } = subagents.parts;

  const scopeOf = async (sessionId: string, env: Environment | undefined, peer: Peer) =>
    (await sessions.withEnvironment(sessionId, () => peer.environment(env))).scope();

  /** What the user starts belongs to no turn, and ends when the session is stopped. */
  async function startForUser(
    parent: SessionScope,
    request: Omit<Launch, "taskId" | "parent" | "ownerId" | "mode">,
  ) {
    const { mode } = sessions.get(parent.sessionId).root.state.settings;
    const task = await subagents.launch({
      ...request,
      taskId: newId("task"),
      parent,
      ownerId: newId("user"),
      mode,
      background: true,
    });
    return { taskId: task.id };
  }

  function atRevision(continuationId: string, revision: number): Child {
    const child = subagents.find(continuationId);
    if (child.revision === revision) return child;
    throw new OrcaError(subagentMessages.changed(), ErrorCode.conflict);
  }

  function treeOf(parentId: string): SubagentInfo[] {
    const startOf = (child: Child) => runtime.tasks.require(child.firstTaskId).createdAt;
    return records
      .childrenOf(parentId)
      .map((child) => ({ child, start: startOf(child) }))
      .sort((a, b) => a.start - b.start)
      .flatMap(({ child: { id, revision, agent, model, depth, worktree, lastTaskId } }) => [
        {
          continuationId: id,
          revision,
          type: agent.name,
          model,
          depth,
          worktree,
          task: infoOf(runtime.tasks.require(lastTaskId)),
        },
        ...treeOf(id),
      ]);
  }

  return {
    "subagent/list": ({ sessionId }) => ({ subagents: treeOf(sessions.get(sessionId).id) }),

    async "subagent/followUp"(
      { continuationId, revision, message = "Carry on with your task, and finish it.", env },
      peer,
    ) {
      const parent = await scopeOf(subagents.find(continuationId).parentId, env, peer);
      const child = atRevision(continuationId, revision);
      if (subagents.attempts.runningTaskOf(child.id))
        return { taskId: subagents.steer(child, message).id };
      const { description } = runtime.tasks.require(child.lastTaskId);
      return startForUser(parent, { description, prompt: message, resumeFrom: child.id });
    },

    async "subagent/retry"({ continuationId, revision, env }, peer) {
      const parent = await scopeOf(subagents.find(continuationId).parentId, env, peer);
      const child = atRevision(continuationId, revision);
      if (subagents.attempts.runningTaskOf(child.id))
        throw new OrcaError(subagentMessages.stillRunning(), ErrorCode.conflict);
      const first = runtime.tasks.require(child.firstTaskId);
      const { prompt, schema } = attemptOf(first);
      records.save({ ...child, revision: revision + 1 });
      const isolation = child.isolated ? "worktree" : "none";
      return startForUser(parent, {
        description: first.description,
        prompt,
        schema,
        isolation,
        type: child.agent.name,
        model: child.model,
      });
    },

    async "subagent/explore"({ sessionId, question, env }, peer) {
      const parent = await scopeOf(sessionId, env, peer);
      return startForUser(parent, {
        type: "explorer",
        description: `Explore: ${question}`,
        prompt: question,
      });
    },

    async "subagent/review"({ sessionId, focus, env }, peer) {
      const parent = await scopeOf(sessionId, env, peer);
      const diff = await diffOf(parent);
      if (!diff) throw new OrcaError(subagentMessages.nothingToReview());
      const shown = cutMiddle(diff, MAX_REVIEW_DIFF_BYTES, "Read the files for the rest.");
      const prompt = `Review this change.${focus ? ` Focus on: ${focus}` : ""}\n\n<diff>\n${shown}\n</diff>`;
      return startForUser(parent, {
        type: "code_reviewer",
        description: `Review${focus ? `: ${focus}` : " the changes"}`,
        prompt,
      });
    },
  };
}
