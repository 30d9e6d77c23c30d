import type { MethodHandlers } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";

const RESTORING = ["changes/undo", "changes/redo", "changes/revert", "session/rewind"] as const;

/** The same methods, of which none writes files to a place that the workspace has left. */
export function refusingOldPlace(methods: MethodHandlers, sessions: Sessions): MethodHandlers {
  const guarded = RESTORING.map((name) => {
    const handler = methods[name] as (params: unknown, peer: unknown) => unknown;
    const guard = (params: { sessionId: string; scope?: string }, peer: unknown) =>
      params.scope === "conversation"
        ? handler(params, peer)
        : sessions.moves.whereItIs(sessions.get(params.sessionId).root, () =>
            handler(params, peer),
          );
    return [name, guard];
  });
  return { ...methods, ...Object.fromEntries(guarded) };
}
