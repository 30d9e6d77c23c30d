import type { QueuedPrompt } from "../wire/shapes.ts";
import { type ActionContext, send } from "./context.ts";

/** To edit a prompt, remove it first, so that it cannot start while it is being changed. */
export const removeQueued = (
  { client, sessionId }: ActionContext,
  { turnId, revision }: QueuedPrompt,
) => client.request("queue/delete", { sessionId, turnId, revision });

export async function steerWithQueued(context: ActionContext, prompt: QueuedPrompt): Promise<void> {
  await removeQueued(context, prompt);
  await send(context, prompt.input, "turn/steer");
}
