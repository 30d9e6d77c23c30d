// When a model is limited, down or out of credit, the fallback is asked in its place.
import { OrcaError } from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import type { Phrase } from "../base/phrases.ts";
import { ModelError, isAboutContent, reasonOf } from "../models/errors.ts";
import type { Models } from "../models/types.ts";
import type { SessionScope } from "./turn.ts";

/** Going back and forth loses both providers' caches, so a turn stays with the fallback this long. */
const STAY_MS = 10 * 60_000;

interface Choice {
  model: string;
  /** Another model can take over, so this one is given up on soon. */
  hasFallback?: boolean;
}

const outages = new WeakMap<SessionScope, { model: string; until: number }>();

const isOutage = (error: unknown): error is ModelError =>
  error instanceof ModelError && (error.kind === "unavailable" || error.kind === "quota");

export async function withFallback<Reply>(
  models: Models,
  scope: SessionScope,
  model: string,
  send: (choice: Choice) => Promise<Reply>,
  warn?: (message: Phrase) => void,
): Promise<Reply> {
  const name = scope.config.roles?.fallback;
  const spare = name === undefined ? undefined : models.describe(name, scope);
  if (!spare || spare.name === model) return send({ model });

  const outage = outages.get(scope);
  const isStaying = outage?.model === model && Date.now() < outage.until;
  if (!isStaying) {
    try {
      return await send({ model, hasFallback: spare.hasKey });
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (!spare.hasKey) {
        warn?.(modelMessages.fallbackLacksKey({ name: spare.name }));
        throw error;
      }
      outages.set(scope, { model, until: Date.now() + STAY_MS });
      warn?.(modelMessages.takesOver({ reason: error.reason, model: spare.name }));
    }
  }
  try {
    return await send({ model: spare.name, hasFallback: isStaying });
  } catch (error) {
    if (!(error instanceof OrcaError) || isAboutContent(error)) throw error;
    // A fallback that does not work must not cost the first model the retries that it gave up.
    outages.delete(scope);
    warn?.(modelMessages.takesOverAgain({ reason: reasonOf(error), model }));
    return send({ model });
  }
}
