// One model request: built from the journal, streamed to clients, and recorded.
import { messageIdAt } from "#protocol";
import { conversationOf } from "../context/conversation.ts";
import type { ModelReply, Models, Prompt } from "../models/types.ts";
import { listedTools } from "../tools/catalog.ts";
import { usageRecorder } from "../turn/budget.ts";
import { type Turn, TurnEnd } from "../turn/turn.ts";
import type { OrderedHooks } from "./hook-order.ts";
import type { Route } from "./hooks.ts";
import { LiveReply } from "./live-reply.ts";
import basePrompt from "./system-prompt.md";

/** Providers cache by prefix, so what leads every request is settled once and kept in the journal. */
async function freezeContext(turn: Turn, hooks: OrderedHooks): Promise<Omit<Prompt, "messages">> {
  const sections = [basePrompt.trim()];
  for (const hook of hooks.prompt) {
    const section = await hook.systemPrompt?.(turn);
    if (section) sections.push(section);
  }
  const tools = await listedTools(turn, hooks.prompt);
  turn.signal.throwIfAborted();
  const system = turn.secrets.mask(sections.join("\n\n"));
  return turn.journal.append("context.frozen", { system, tools }).payload;
}

async function send(
  turn: Turn,
  hooks: OrderedHooks,
  models: Models,
  live: LiveReply,
  { model, role, hasFallback }: Route,
): Promise<ModelReply> {
  const { journal, signal, id: turnId } = turn;
  const frozen = conversationOf(journal).frozen ?? (await freezeContext(turn, hooks));
  signal.throwIfAborted();
  const request = (journal.state.turn?.requests ?? 0) + 1;
  journal.append("model.request.started", { turnId, request, model });
  live.begin(model);
  const { messages } = conversationOf(journal);
  // The model must see nothing that a crash could take back.
  await journal.committed();

  const reply = models.complete({
    ...frozen,
    messages,
    model,
    effort: journal.state.settings.effort,
    access: turn,
    hasFallback,
    signal,
    onText: (text) => live.add("text", text),
    onReasoning: (text) => live.add("reasoning", text),
    onRetract() {
      live.begin(model);
      journal.append("assistant.deltas.retracted", { turnId });
    },
    onQueued: () => journal.emit("provider.queued", {}),
    onUsage: usageRecorder(journal, role),
    onRetry(retry) {
      live.begin(model);
      journal.append("provider.retry", { ...retry, reason: turn.secrets.maskPhrase(retry.reason) });
    },
  });
  return reply.catch((error: unknown) => {
    // A budget ends the turn in mid-reply, and what came until then has been paid for.
    if (error instanceof TurnEnd && !signal.aborted) live.keepAsInterrupted();
    throw error;
  });
}

/** Asks the model for its next step, and records the reply that the features let stand. */
export async function requestReply(
  turn: Turn,
  hooks: OrderedHooks,
  models: Models,
): Promise<ModelReply> {
  const { journal } = turn;
  turn.budget.admitRequest();
  if (!conversationOf(journal).frozen) await freezeContext(turn, hooks);
  const live = new LiveReply(turn);
  const sendThroughHooks = hooks.request.reduceRight(
    (inner, hook) =>
      hook.aroundRequest
        ? (route: Route) => hook.aroundRequest?.(turn, route, inner) ?? inner(route)
        : inner,
    (route: Route) => send(turn, hooks, models, live, route),
  );
  let reply: ModelReply;
  try {
    reply = await sendThroughHooks({ model: journal.state.settings.model, role: "main" });
  } finally {
    if (turn.signal.aborted) live.keepAsInterrupted();
  }
  turn.signal.throwIfAborted();

  journal.append("model.response.completed", {
    turnId: turn.id,
    messageId: messageIdAt(journal.seq + 1),
    model: reply.model,
    assistantContent: reply.text,
    assistantReasoning: reply.reasoning,
    toolCalls: reply.toolCalls,
    cutOff: reply.finish === "length" || undefined,
    opaque: reply.opaque,
  });
  const limitTokens = models.describe(reply.model, turn).contextWindow;
  journal.append("context.updated", { usedTokens: reply.usage.totalTokens, limitTokens });
  return reply;
}
