import type { MethodHandlers } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";

const RESTORING = ["changes/undo", "changes/redo", "changes/revert", "session/rewind"] as const;

/** Wraps the methods that restore files, so that none writes to the old path of a moved workspace. */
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
