import type { Models } from "../../../models/types.ts";
import type { Feature } from "../../../session/feature.ts";
import { withFallback } from "../../../turn/fallback.ts";

export const fallback = (models: Models): Feature => ({
  aroundRequest: (turn, { model, role }, send) =>
    withFallback(
      models,
      turn,
      model,
      (choice) => send({ ...choice, role: choice.model === model ? role : "fallback" }),
      (message) => turn.warn(message),
    ),
});
