import { type Client, uniqueKey } from "../client/client.ts";
import { texts } from "../messages/common/actions.ts";
import { textOfInput } from "../view/state.ts";
import { OrcaError } from "../wire/errors.ts";
import { requireImagesFit } from "../wire/images.ts";
import { MAX_PROMPT_BYTES } from "../wire/limits.ts";
import type { Params } from "../wire/methods/index.ts";
import type { InputPart } from "../wire/shapes.ts";

export type PromptMethod = "turn/start" | "turn/steer";
export type PromptRequest = Omit<Params<PromptMethod>, "input"> & { input: string | InputPart[] };

/** A client's check, since a frame that is too large would cost it the connection. */
export function requirePromptFits(input: InputPart[]): void {
  if (new TextEncoder().encode(textOfInput(input)).length > MAX_PROMPT_BYTES) {
    throw new OrcaError(texts.promptTooLong({ mebibytes: MAX_PROMPT_BYTES / 2 ** 20 }));
  }
  requireImagesFit(input);
}

/**
 * Starts a turn, which queues on a busy session, or steers the running one. It is sent once,
 * whatever becomes of the connection. Resolves to the turn's id.
 */
export async function sendPrompt(
  client: Client,
  { input: given, ...request }: PromptRequest,
  method: PromptMethod = "turn/start",
): Promise<string> {
  const input = typeof given === "string" ? [{ type: "text" as const, text: given }] : given;
  requirePromptFits(input);
  return (await client.persist(method, { idempotencyKey: uniqueKey(), ...request, input })).turnId;
}
