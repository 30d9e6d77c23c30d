// A session's events as the `session/update`s that show them.
import type { SessionUpdate } from "@agentclientprotocol/sdk";
import {
  type SessionEvent,
  type SessionState,
  fenced,
  isFinished,
  textOfInput,
  voidsPartialReply,
} from "#protocol";
import { completedCall, requestedCall, taskCard, textContent } from "./calls.ts";

const LIVE_OUTPUT_LENGTH = 4096;

type ChunkKind = "user_message_chunk" | "agent_message_chunk" | "agent_thought_chunk";

const chunk = (sessionUpdate: ChunkKind, text: string): SessionUpdate[] =>
  text ? [{ sessionUpdate, content: { type: "text", text } }] : [];

/** Orca's own words, set apart from the model's. */
const aside = (text: string) => chunk("agent_message_chunk", `\n\n> ${text}\n\n`);

export class Updates {
  /** How much of the streaming reply the editor has. */
  private shown = { agent_message_chunk: 0, agent_thought_chunk: 0 };
  private readonly openCalls = new Map<string, { output: string }>();
  private readonly openTasks = new Set<string>();

  of(event: SessionEvent, state: SessionState): SessionUpdate[] {
    const updates = this.translate(event, state);
    if (event.seq === undefined || !voidsPartialReply(event)) return updates;
    // ACP cannot take text back.
    const isSentAgain = event.type === "provider.retry" || event.type === "model.request.started";
    const brokeOff = isSentAgain && this.shown.agent_message_chunk > 0;
    this.shown = { agent_message_chunk: 0, agent_thought_chunk: 0 };
    return brokeOff ? [...aside("That reply broke off, and begins again."), ...updates] : updates;
  }

  /** The part of a reply, from `offset` on, that the editor lacks. */
  private more(kind: keyof Updates["shown"], text: string, offset = 0): SessionUpdate[] {
    // One who joins in the middle of a reply gets it when it is whole.
    if (offset > this.shown[kind]) return [];
    const rest = text.slice(this.shown[kind] - offset);
    this.shown[kind] += rest.length;
    return chunk(kind, rest);
  }

  private translate({ type, payload }: SessionEvent, state: SessionState): SessionUpdate[] {
    switch (type) {
      case "turn.started":
        return payload.source ? [] : chunk("user_message_chunk", textOfInput(payload.input));
      case "turn.steered":
        return chunk("user_message_chunk", textOfInput(payload.input));
      case "assistant.reasoning.delta":
        return this.more("agent_thought_chunk", payload.text, payload.offset);
      case "assistant.message.delta":
        return this.more("agent_message_chunk", payload.text, payload.offset);
      case "model.response.completed":
        return [
          ...this.more("agent_thought_chunk", payload.assistantReasoning),
          ...this.more("agent_message_chunk", payload.assistantContent),
          ...(payload.interrupted ? aside("That reply was cut off.") : []),
        ];
      case "assistant.deltas.retracted":
        return this.shown.agent_message_chunk > 0 ? aside("That was the model's reasoning.") : [];
      case "tool.call.requested": {
        const call = requestedCall(payload, state.cwd);
        this.openCalls.set(payload.id, { output: "" });
        return [{ sessionUpdate: "tool_call", ...call }];
      }
      case "tool.call.started":
        return [
          { sessionUpdate: "tool_call_update", toolCallId: payload.id, status: "in_progress" },
        ];
      case "tool.output.delta": {
        const call = this.openCalls.get(payload.id);
        if (!call) return [];
        call.output = (call.output + payload.chunk).slice(-LIVE_OUTPUT_LENGTH).toWellFormed();
        const content = [textContent(fenced(call.output))];
        return [{ sessionUpdate: "tool_call_update", toolCallId: payload.id, content }];
      }
      case "tool.call.completed": {
        this.openCalls.delete(payload.id);
        return [{ sessionUpdate: "tool_call_update", ...completedCall(payload, state.cwd) }];
      }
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
