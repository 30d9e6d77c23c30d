// When the model is limited, down or out of credit, another one continues the same conversation.
import { ModelError } from "../../models/errors.ts";
import type { Models } from "../../models/types.ts";
import type { Feature } from "../../session/feature.ts";
import type { Turn } from "../../turn/turn.ts";

/** Going back and forth loses both providers' caches, so a turn stays with the fallback this long. */
const STAY_MS = 10 * 60_000;

const isOutage = (error: unknown): error is ModelError =>
  error instanceof ModelError && (error.kind === "unavailable" || error.kind === "quota");

export function fallback(models: Models): Feature {
  const outages = new WeakMap<Turn, { model: string; until: number }>();
  return {
    async aroundRequest(turn, route, send) {
      const name = turn.config.roles?.fallback;
      if (!name || route.role !== "main") return send(route);
      const { name: model, hasKey } = models.describe(name, turn);
      if (model === route.model) return send(route);
      const spare = { model, role: "fallback" };

      const outage = outages.get(turn);
      if (outage?.model === route.model && Date.now() < outage.until) {
        try {
          return await send({ ...spare, hasFallback: true });
        } catch (error) {
          if (!isOutage(error)) throw error;
          outages.delete(turn);
          turn.warn(`${error.reason} · ${route.model} takes over again.`);
          return send(route);
        }
      }
      try {
        return await send({ ...route, hasFallback: hasKey });
      } catch (error) {
        if (!isOutage(error)) throw error;
        if (!hasKey) {
          turn.warn(`The fallback, ${model}, has no API key.`);
          throw error;
        }
        outages.set(turn, { model: route.model, until: Date.now() + STAY_MS });
        turn.warn(`${error.reason} · ${model} takes over.`);
        return send(spare);
      }
    },
  };
}
