import { isAbsolute } from "node:path";
import { type Environment, ErrorCode, OrcaError, type Result, type Settings } from "#protocol";
import { serverMessages } from "#protocol/messages/daemon/server";
import { sessionMessages } from "#protocol/messages/daemon/sessions";
import { turnMessages } from "#protocol/messages/daemon/turns";
import type { Worded } from "../base/wordings.ts";
import { checkSupervisor } from "../models/advice.ts";
import type { Runtime } from "../session/runtime.ts";
import { existingFolder, openSession } from "../session/open.ts";
import type { Session } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { ServerHandlers } from "./server.ts";
import { subscribe } from "./subscription.ts";

const HISTORY_PAGE_EVENTS = 300;

export function sessionMethods(sessions: Sessions, runtime: Runtime): ServerHandlers {
  const { journals, moves } = sessions;
  const { models } = runtime.agent;
  const summaryOf = ({ id }: Session) => journals.findExact(id);

  /** The real path of a client's folder, once the sessions that it had elsewhere have followed it. */
  async function arrivalIn(cwd: string): Promise<string> {
    const folder = existingFolder(cwd);
    await moves.settleAt(folder);
    return folder;
  }

  /** Checks everything first, so that a refused request changes nothing. */
  function prepare(
    session: Session,
    env: Environment,
    changes: Partial<Settings>,
    resumeAt?: string,
  ) {
    const scope = session.scope(env);
    const model = models.describe(changes.model ?? session.state.settings.model, scope);
    checkSupervisor(changes.supervisor, models, scope);
    const rewindTo = resumeAt === undefined ? undefined : session.endOfMessage(resumeAt);
    return (target: Session, title?: string): Worded<Result<"session/resume">> => {
      if (rewindTo !== undefined) target.rewind(rewindTo);
      sessions.setEnvironment(target, env);
      target.update({ title, settings: { ...changes, model: model.name } });
      const { settings, cwd } = target.state;
      return {
        sessionId: target.id,
        settings,
        cwd,
        provider: model.provider,
        warnings: scope.config.warnings,
      };
    };
  }

  return {
    async "session/create"({ env, ...request }, peer) {
      const { session, provider, warnings } = openSession(sessions, runtime, {
        ...request,
        cwd: await arrivalIn(request.cwd),
        env: await peer.environment(env),
      });
      const { settings, cwd } = session.state;
      return { sessionId: session.id, settings, cwd, provider, warnings };
    },

    async "session/resume"({ sessionId, env: given, resumeAt, ...changes }, peer) {
      const env = await peer.environment(given);
      const session = sessions.get(sessionId);
      if (resumeAt !== undefined) await session.journal.prepare();
      return prepare(session, env, changes, resumeAt)(session);
    },

    async "session/fork"({ sessionId, env: given, resumeAt, title, ...changes }, peer) {
      const source = sessions.get(sessionId);
      const env = (given ? undefined : source.env) ?? (await peer.environment(given));
      const finish = prepare(source, env, changes, resumeAt);
      const fork = await sessions.fork(source, env);
      if (resumeAt !== undefined) await fork.journal.prepare();
      return finish(fork, title);
    },

    async "session/find"({ id, cwd }) {
      if (id !== undefined && sessions.isBeingDeleted(id))
        throw new OrcaError(sessionMessages.beingDeleted(), ErrorCode.notFound);
      if (id !== undefined) {
        const named = journals.findByPrefix(id);
        if (cwd && isAbsolute(cwd)) await moves.followNamed(named, cwd);
        return journals.findExact(named.id);
      }
      const latest = journals.latest(cwd && (await arrivalIn(cwd)));
      if (!latest)
        throw new OrcaError(
          cwd ? sessionMessages.noneInFolder({ cwd }) : sessionMessages.none(),
          ErrorCode.notFound,
        );
      return latest;
    },

    async "session/list"({ cwd, from, ...page }) {
      if (from && isAbsolute(from)) await moves.followTo(from);
      return journals.list({ ...page, cwd: cwd && (await arrivalIn(cwd)) });
    },

    "session/watch"(_params, peer) {
      const stop = sessions.onChange.add((session, { deleted }) => {
        if (!session.parentId) peer.notify("session/changed", { session, deleted });
      });
      peer.subscribe("all sessions", stop);
      return { sessions: journals.busySessions().filter(({ parentId }) => !parentId) };
    },

    async "session/update"({ sessionId, title, archived, ...settings }) {
      const session = sessions.get(sessionId);
      if (settings.model !== undefined)
        settings.model = models.describe(settings.model, session.scope()).name;
      if (settings.supervisor !== undefined)
        checkSupervisor(settings.supervisor, models, session.scope());
      if (archived) await session.stop(turnMessages.archived());
      session.update({ title, archived, settings });
      return summaryOf(session);
    },

    async "session/stop"({ sessionId }) {
      await sessions.get(sessionId).stop(turnMessages.stoppedByUser());
      return {};
    },

    async "session/delete"({ sessionId }) {
      await sessions.delete(sessions.get(sessionId));
      return {};
    },

    "session/attach"({ sessionId, afterSeq }, peer) {
      const session = sessions.get(sessionId);
      const { seq, state, partial } = session.journal.published;
      if (afterSeq !== undefined && afterSeq > seq) {
        throw new OrcaError(serverMessages.pastLastEvent({ seq }), ErrorCode.invalidParams);
      }
      const { text, reasoning } = partial;
      const snapshot =
        afterSeq === undefined
          ? {
              state,
              history: journals.history(state, seq + 1, HISTORY_PAGE_EVENTS),
              partial: { text, reasoning },
            }
          : undefined;
      const seen = snapshot && { of: partial, text: text.length, reasoning: reasoning.length };
      const detach = sessions.attach(session);
      const unsubscribe = subscribe(peer, session.journal, afterSeq ?? seq, seen);
      peer.subscribe(sessionId, () => {
        unsubscribe();
        detach();
      });
      return { seq, snapshot };
    },

    "session/detach"({ sessionId }, peer) {
      peer.unsubscribe(sessionId);
      return {};
    },

    "session/history"({ sessionId, beforeSeq = Infinity, limit = HISTORY_PAGE_EVENTS }) {
      const { state, seq } = sessions.get(sessionId).journal.published;
      return journals.history(state, Math.min(beforeSeq, seq + 1), limit);
    },
  };
}
