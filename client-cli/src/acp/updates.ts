// A session's transcript as the `session/update`s that show them.
import type { SessionUpdate } from "@agentclientprotocol/sdk";
import {
  type CallItem,
  type ItemChange,
  type SessionEvent,
  type SessionState,
  fenced,
  isFinished,
  itemChanges,
  textOfInput,
} from "#protocol";
import { texts } from "#protocol/messages/cli/acp";
import { completedCall, requestedCall, taskCard, textContent } from "./calls.ts";

const LIVE_OUTPUT_LENGTH = 4096;

type ChunkKind = "user_message_chunk" | "agent_message_chunk" | "agent_thought_chunk";

const chunk = (sessionUpdate: ChunkKind, text: string): SessionUpdate[] =>
  text ? [{ sessionUpdate, content: { type: "text", text } }] : [];

/** Orca's own words, set apart from the model's. */
const aside = (text: string) => chunk("agent_message_chunk", `\n\n> ${text}\n\n`);

function callUpdates(
  { request, phase, result, liveOutput }: CallItem,
  cwd: string,
): SessionUpdate[] {
  const update = { sessionUpdate: "tool_call_update", toolCallId: request.id } as const;
  if (result) return [{ ...update, ...completedCall(result, cwd) }];
  if (phase === "requested")
    return [{ sessionUpdate: "tool_call", ...requestedCall(request, cwd) }];
  if (phase === "abandoned") return [{ ...update, status: "failed" }];
  if (!liveOutput) return [{ ...update, status: "in_progress" }];
  const output = liveOutput.slice(-LIVE_OUTPUT_LENGTH).toWellFormed();
  return [{ ...update, content: [textContent(fenced(output))] }];
}

function itemUpdates({ item, more, isVoid }: ItemChange, cause: SessionEvent, cwd: string) {
  if (item.kind === "prompt")
    return item.source ? [] : chunk("user_message_chunk", textOfInput(item.input));
  if (item.kind === "call") return callUpdates(item, cwd);
  if (item.kind === "reasoning") return chunk("agent_thought_chunk", more);
  if (item.kind !== "reply") return [];
  // ACP cannot take text back.
  if (cause.type === "assistant.deltas.retracted") return aside(texts.wasReasoning());
  if (isVoid) return item.text.trim() ? aside(texts.brokeOff()) : [];
  const end = item.isInterrupted ? aside(texts.cutOff()) : [];
  return [...chunk("agent_message_chunk", more), ...end];
}

export class Updates {
  private readonly changesOf = itemChanges(() => false);
  private readonly openTasks = new Set<string>();

  of(event: SessionEvent, state: SessionState): SessionUpdate[] {
    const items = this.changesOf(event).flatMap((change) => itemUpdates(change, event, state.cwd));
    return [...items, ...this.besideItems(event, state)];
  }

  private besideItems({ type, payload }: SessionEvent, state: SessionState): SessionUpdate[] {
    switch (type) {
      case "task.status.updated": {
        const { id, status } = payload.task;
        const [card, isKnown] = [taskCard(payload.task), this.openTasks.has(id)];
        if (isFinished(status)) this.openTasks.delete(id);
        else this.openTasks.add(id);
        return [
          isKnown
            ? { sessionUpdate: "tool_call_update", ...card }
            : { sessionUpdate: "tool_call", ...card },
        ];
      }
      case "plan.updated": {
        const entries = payload.plan.map(({ step, status }) => ({
          content: step,
          status,
          priority: "medium" as const,
        }));
        return [{ sessionUpdate: "plan", entries }];
      }
      case "context.updated": {
        const { estimatedCostUsd: amount, unpriced } = state.usage;
        const cost = unpriced ? null : { amount, currency: "USD" };
        return [
          {
            sessionUpdate: "usage_update",
            used: payload.usedTokens,
            size: payload.limitTokens,
            cost,
          },
        ];
      }
      case "warning":
      case "storage.failed":
        return aside(payload.message);
      case "turn.completed": {
        const { status, blocker, message } = payload;
        if (status === "success" || status === "cancelled" || status === "failed") return [];
        const why = blocker ? [blocker.summary, blocker.question] : [message];
        return aside(why.filter(Boolean).join(" "));
      }
      default:
        return [];
    }
  }
}
