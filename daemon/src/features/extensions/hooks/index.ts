// The user's own commands at points of the loop. They fail closed: a hook that breaks stops the run.
import { messageOf } from "#protocol";
import { hookMessages } from "#protocol/messages/daemon/hooks";
import type { Logger } from "../../../base/logger.ts";
import { memoize } from "../../../base/maps.ts";
import type { HookEvent } from "../../../config/hooks.ts";
import { unconfirmedWarning } from "../../../config/load.ts";
import { conversationOf } from "../../../context/conversation.ts";
import type { Feature, Folder } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import type { TurnEnding } from "../../../turn/turn-end.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import { warnOnce } from "../../../turn/warn-once.ts";
import { nearlySpent } from "./budget-warnings.ts";
import { type Hook, configuredHooks, covers, hooksFor, mainFolderOf } from "./catalog.ts";
import { type HookRunner, stoppedBy } from "./runner.ts";
import { runAfterTool, runBeforeTool } from "./tool-hooks.ts";

interface Services {
  runner: HookRunner;
  sessions: Sessions;
  log: Logger;
  pluginHooks: (folder: Folder) => Hook[];
}

export function hooks({ runner, sessions, log, pluginHooks }: Services): Feature {
  const stateOf = memoize((turn: Turn) => ({ ...load(turn), warnedOf: new Set<string>() }));
  /** The sessions whose start has been reported and whose end has not, with their latest turn. */
  const open = new Map<string, Turn>();

  function load(turn: Turn) {
    const { root } = sessions.get(turn.sessionId);
    const hooksOf = (folder: Folder) => ({
      all: [...configuredHooks(folder), ...(root.state.settings.bare ? [] : pluginHooks(folder))],
      unguarded: folder.config.unguarded ?? [],
    });
    const lacksProject = (found: { all: Hook[] }) => !found.all.some((hook) => hook.project);
    // A worktree lacks the project's hooks unless they are committed and unchanged.
    let own = hooksOf(turn);
    if (turn.workspace !== root.state.workspace && lacksProject(own)) own = hooksOf(root.scope());
    const main = lacksProject(own) && own.unguarded.length === 0 && mainFolderOf(turn);
    if (!main) return own;
    // Only the guards, since a hook such as a formatter would work on the user's own tree.
    const { all, unguarded } = hooksOf(main);
    const guards = hooksFor(all, "pre_tool_use").filter((hook) => hook.project);
    return { all: [...own.all, ...guards], unguarded };
  }

  const select = (turn: Turn, event: HookEvent, call?: ToolCall) =>
    hooksFor(stateOf(turn).all, event, call);

  /** Where there is no call to refuse, a denial ends the turn. */
  async function fire(turn: Turn, event: HookEvent, payload: object): Promise<void> {
    for (const hook of select(turn, event)) {
      const { action, reason } = await runner.run(turn, hook, { payload });
      if (action === "deny")
        throw stoppedBy(
          hook,
          hookMessages.deniedRun({ reason: reason ?? hookMessages.noReason() }),
        );
    }
  }

  async function warnOfBudgets(turn: Turn): Promise<void> {
    const { warnedOf } = stateOf(turn);
    for (const budget of nearlySpent(turn).filter(({ kind }) => !warnedOf.has(kind))) {
      warnedOf.add(budget.kind);
      await fire(turn, "on_budget_warning", { budget });
    }
  }

  async function endSession(sessionId: string, status?: string): Promise<void> {
    const turn = open.get(sessionId);
    if (!turn) return;
    open.delete(sessionId);
    await fire(turn, "session_end", { status: status ?? turn.journal.state.lastTurn?.status });
  }

  const endQuietly = (sessionId: string, status?: string) =>
    endSession(sessionId, status).catch((error: unknown) =>
      log.warn({ sessionId }, messageOf(error)),
    );

  /** A script waits for its session_end hooks, and fails with them, unless it has failed already. */
  async function endAfter(turn: Turn, work: () => Promise<TurnEnding>): Promise<TurnEnding> {
    const outcome = await work().catch(async (error: unknown) => {
      const cause: unknown = turn.signal.aborted ? turn.signal.reason : error;
      const status = cause instanceof TurnEnd ? cause.outcome.status : "failed";
      const ended = endQuietly(turn.sessionId, status);
      if (status !== "cancelled") await ended;
      throw error;
    });
    await (outcome.status === "success" ? endSession : endQuietly)(turn.sessionId, outcome.status);
    return outcome;
  }

  return {
    async aroundTurn(turn, work) {
      const { parentId, lastTurn, turn: stored } = turn.journal.state;
      if (parentId) return work();
      // A client is told this when it opens a session. One that stays attached must hear of it too.
      if (lastTurn && !turn.options.headless && turn.config.trusted && !turn.config.confirmed)
        warnOnce(turn, [unconfirmedWarning(turn.workspace)]);
      if (stateOf(turn).all.length === 0) return work();
      if (!open.has(turn.sessionId) && stored?.requests === 0)
        await fire(turn, "session_start", { resumed: lastTurn !== undefined });
      open.set(turn.sessionId, turn);
      return turn.options.headless ? endAfter(turn, work) : work();
    },
    sessionLeft: (sessionId) => void endQuietly(sessionId),
    sessionDeleted: (sessionId) => void endQuietly(sessionId),
    async stop({ handover }) {
      if (!handover) await Promise.all([...open.keys()].map((id) => endQuietly(id)));
    },

    async aroundRequest(turn, route, send) {
      if (stateOf(turn).all.length === 0) return send(route);
      await warnOfBudgets(turn);
      const request = (turn.journal.state.turn?.requests ?? 0) + 1;
      await fire(turn, "pre_model_call", { model: route.model, request });
      const reply = await send(route);
      await fire(turn, "post_model_call", {
        model: reply.model,
        request,
        response: {
          text: reply.text,
          tool_calls: reply.toolCalls.map(({ id, functionName: name, arguments: raw }) => ({
            id,
            name,
            raw_arguments: raw,
          })),
        },
        usage: { input_tokens: reply.usage.inputTokens, output_tokens: reply.usage.outputTokens },
      });
      // The next request may never come, if this one has spent the rest.
      await warnOfBudgets(turn);
      return reply;
    },

    async aroundCompaction(turn, reason, compact) {
      const count = () => conversationOf(turn.journal).messages.length;
      const before = { reason, before_messages: count() };
      await fire(turn, "pre_compact", before);
      await compact();
      await fire(turn, "post_compact", { ...before, after_messages: count() });
    },

    beforeTool(call) {
      const { turn, tool } = call;
      // Otherwise an edit to a guard's script, which the agent can make, would switch the guard off.
      if (stateOf(turn).unguarded.some((tools) => covers(tools, call))) {
        const message = hookMessages.guardCannotRun({ tool: tool.name });
        throw new TurnEnd({ status: "failed", errorClass: "hook", message });
      }
      return runBeforeTool(runner, select(turn, "pre_tool_use"), call);
    },

    aroundTool(call, run) {
      const after = select(call.turn, "post_tool_use", call);
      return after.length > 0 ? runAfterTool(runner, after, call, run) : run();
    },
  };
}
