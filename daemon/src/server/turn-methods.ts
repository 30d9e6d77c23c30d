import { type Environment, OrcaError, type Params } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { turnMessages } from "#protocol/messages/daemon/turns";
import type { Peer } from "../session/feature.ts";
import type { Session } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { ServerHandlers } from "./server.ts";

export function turnMethods(sessions: Sessions): ServerHandlers {
  /** The session, with this client's environment if it has none of its own. */
  const empowered = (sessionId: string, env: Environment | undefined, peer: Peer) =>
    sessions.withEnvironment(sessionId, () => peer.environment(env));

  const prompt =
    (how: "enqueue" | "steer") =>
    async (
      { sessionId, input: given, idempotencyKey, env, ...options }: Params<"turn/start">,
      peer: Peer,
    ) => {
      const session = await empowered(sessionId, env, peer);
      if (session.state.parentId) throw new OrcaError(subagentMessages.useFollowUp());
      const input = await session.images.admit(given);
      const turnId = sessions.journals.once(sessionId, idempotencyKey, () =>
        session[how]({ input, options }),
      );
      await sessions.keepEnvironment(session);
      return { turnId };
    };

  /** An answer is reason enough to carry on the turn that asked. */
  const carryOn = (session: Session) => {
    if (session.state.turn?.suspended) session.continueTurn();
    return {};
  };

  return {
    "turn/start": prompt("enqueue"),
    "turn/steer": prompt("steer"),

    async "turn/continue"({ sessionId, env, ...options }, peer) {
      return { turnId: (await empowered(sessionId, env, peer)).continueTurn(options) };
    },

    "turn/interrupt"({ sessionId, turnId, reason }) {
      // Acknowledged at once; `turn.completed` says when the turn's commands have stopped too.
      void sessions.get(sessionId).interrupt(reason ?? turnMessages.interrupted(), turnId);
      return {};
    },

    async "queue/edit"({ sessionId, turnId, revision, input }) {
      const session = sessions.get(sessionId);
      session.changeQueued(turnId, revision, await session.images.admit(input));
      return {};
    },

    "queue/delete"({ sessionId, turnId, revision }) {
      sessions.get(sessionId).changeQueued(turnId, revision);
      return {};
    },

    async "approval/respond"({ sessionId, id, decision, note = "", scope, env }, peer) {
      const session = await empowered(sessionId, env, peer);
      session.asks.decide({
        id,
        decision,
        scope,
        reason: note && session.scope().secrets.mask(note),
      });
      return carryOn(session);
    },

    async "question/respond"({ sessionId, id, answers, env }, peer) {
      const session = await empowered(sessionId, env, peer);
      const { secrets } = session.scope();
      const mask = (text: string) => secrets.mask(text);
      session.asks.answer(
        id,
        answers.map((answer) => (Array.isArray(answer) ? answer.map(mask) : mask(answer))),
      );
      return carryOn(session);
    },
  };
}
