// How subagents take part in turns: their parents' and their own.
import { type SessionState, type StoredEvent, messageOf } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { abortable, deferred } from "../../../base/async.ts";
import { jsonIn } from "../../../base/text.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";
import { rolesOf } from "../../../policy/rules.ts";
import type { Feature } from "../../../session/feature.ts";
import { toolsOf } from "../../../tools/catalog.ts";
import { recordUsage } from "../../../turn/budget.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import type { AgentDefinition } from "./built-in.ts";
import { loadAgents } from "./definitions.ts";
import { type DiffSource, subagentMethods } from "./methods.ts";
import { attemptOf } from "./records.ts";
import { resultChecker } from "./result-schema.ts";
import type { Subagents } from "./subagents.ts";
import { covers } from "./tool-list.ts";
import { subagentTools } from "./tools.ts";

const MAX_SCHEMA_CORRECTIONS = 2;
const MAX_ACTIVITY_LENGTH = 200;
const FILE_WRITERS = new Set(["edit", "write_file", "apply_patch"]);
const NOT_FOR_ORCHESTRATORS = new Set([...FILE_WRITERS, "bash", "task_send_input"]);
const CHILD_PROMPT =
  "You are a subagent. Another agent gave you this task and sees only your final message, " +
  "so make that a complete, brief report. Other agents may be changing files in this folder: keep to your task.";
const WORKTREE_PROMPT =
  "You work in a git worktree of your own, made from the last commit. Commit your changes to its branch, so that they can be merged.";
const ORCHESTRATOR_PROMPT =
  "You coordinate. Read and plan, and hand every change and command to subagents.";

const schemaCorrections = defineProjection<{ count: number }>({
  initial: () => ({ count: 0 }),
  apply(corrections, event) {
    if (event.type === "turn.started") corrections.count = 0;
    if (event.type === "context.noted" && event.payload.source === "schema") corrections.count++;
  },
});

async function schemaObjection(journal: Journal, schema: object, answer: string) {
  const check = await resultChecker(schema);
  let fault: string | undefined;
  try {
    fault = check(jsonIn(answer));
  } catch (error) {
    fault = messageOf(error);
  }
  if (!fault) return undefined;
  const message = subagentMessages.answerMisfits({ fault });
  if (journal.project(schemaCorrections).count >= MAX_SCHEMA_CORRECTIONS) {
    throw new TurnEnd({ status: "failed", errorClass: "schema", message });
  }
  return { source: "schema", text: `${message.text}. Reply with only JSON that fits it.` };
}

export function subagentsFeature(subagents: Subagents, diffOf: DiffSource): Feature {
  const { attempts } = subagents;
  const { runtime, sessions, leases, ledger, records } = subagents.parts;
  const tools = subagentTools(subagents);
  const childByTurn = new WeakMap<Turn, ReturnType<typeof records.get>>();
  const childOf = (turn: Turn) => {
    if (!turn.journal.state.parentId) return undefined;
    if (!childByTurn.has(turn)) childByTurn.set(turn, records.get(turn.sessionId));
    return childByTurn.get(turn);
  };
  const orchestrates = ({ journal }: Turn) => journal.state.settings.orchestrate === true;
  const scopeOf = (turn: Turn) => subagents.scopeOf(turn.sessionId, turn.id);

  async function holdLease(turn: Turn): Promise<void> {
    const task = attempts.runningTaskOf(turn.sessionId);
    if (task) await abortable(leases.acquire(task.id), turn.signal);
  }

  /** A scripted run must not end under its background work. The user's words cut the wait short. */
  async function awaitBackgroundWork(turn: Turn): Promise<void> {
    const owned = runtime.tasks
      .unfinished()
      .filter(({ ownerId, type }) => ownerId === turn.id && type !== "command");
    if (owned.length === 0) return;
    const steered = deferred();
    const stopListening = turn.journal.listeners.add(
      ({ type }) => type === "turn.steered" && steered.resolve(),
    );
    const allEnded = Promise.all(owned.map(({ id }) => runtime.tasks.ended(id)));
    await subagents
      .whileWaiting(turn.sessionId, () =>
        abortable(Promise.race([allEnded, steered.promise]), turn.signal),
      )
      .finally(stopListening);
  }

  /** MCP tools are left out, because their servers may connect later. */
  async function warnOfUnknownTools(turn: Turn, agents: AgentDefinition[]): Promise<void> {
    for (const { name, tools: allowed = [], deniedTools = [] } of agents) {
      const named = [...allowed, ...deniedTools].filter((tool) => !/^mcp__|\*$/.test(tool));
      const known = named.length > 0 ? await toolsOf(turn, runtime.agent.hooks.prompt) : [];
      const unknown = named.filter((tool) => !known.some((each) => each.name === tool));
      if (unknown.length > 0)
        turn.warn(subagentMessages.unknownTools({ name, tools: unknown.join(", ") }));
    }
  }

  function relayToRoot(event: StoredEvent, { id }: SessionState): void {
    const { journal } = sessions.get(id).root;
    if (event.type === "usage.updated")
      recordUsage(journal, "subagent", event.payload.spent.model, event.payload.spent.usage);
    const task = event.type === "tool.call.requested" && attempts.runningTaskOf(id);
    if (!task) return;
    const tool = event.payload.name.slice(0, MAX_ACTIVITY_LENGTH).toWellFormed();
    const target = event.payload.target.slice(0, MAX_ACTIVITY_LENGTH).toWellFormed();
    journal.emit("subagent.progress", { id: task.id, activity: `${tool} ${target}`, tool, target });
  }

  return {
    methods: subagentMethods(subagents, diffOf),
    start: () => attempts.recover(),
    tools: (turn) => (subagents.mayDelegate(turn) ? tools : []),

    allowsTool(turn, { name }) {
      const agent = childOf(turn)?.agent;
      if (!agent) return !(orchestrates(turn) && NOT_FOR_ORCHESTRATORS.has(name));
      if (name === "ask_user_question" || (agent.readOnly && FILE_WRITERS.has(name))) return false;
      const isAmong = (list: string[]) => rolesOf(name).some((role) => covers(list, role));
      return isAmong(agent.tools ?? ["*"]) && !isAmong(agent.deniedTools ?? []);
    },

    async systemPrompt(turn) {
      const child = childOf(turn);
      const { tools: chosen, bare } = turn.journal.state.settings;
      const delegates = subagents.mayDelegate(turn) && (chosen?.includes("subagent") ?? !bare);
      const { agents, faults } = delegates ? await loadAgents(turn) : { agents: [], faults: [] };
      if (!child) for (const { message } of faults) turn.warn(message);
      if (!child && !chosen && !orchestrates(turn)) await warnOfUnknownTools(turn, agents);
      const types = agents.map(({ name, description }) => `${name} (${description})`).join("; ");
      const sections = [
        child && CHILD_PROMPT,
        child?.isolated && !child.agent.readOnly && WORKTREE_PROMPT,
        child?.agent.role,
        orchestrates(turn) && ORCHESTRATOR_PROMPT,
        types && `Subagent types: ${types}.`,
      ];
      return sections.filter(Boolean).join("\n");
    },

    beforeTool({ turn, intent: { action } }) {
      const isAllowed = !orchestrates(turn) || action === "read" || action === "agent";
      return isAllowed
        ? undefined
        : { refusal: "This session only reads, plans and delegates. Hand this to a subagent." };
    },

    aroundTurn(turn, work) {
      const scope = scopeOf(turn);
      turn.budget.share(() => ledger.budgetOf(scope));
      return work();
    },

    async aroundTool(call, run) {
      const { turn, tool } = call;
      ledger.chargeToolCall(scopeOf(turn));
      if (tool.waits) return subagents.whileWaiting(turn.sessionId, run);
      await holdLease(turn);
      return run();
    },

    async aroundRequest(turn, route, send) {
      await holdLease(turn);
      ledger.chargeRequest(scopeOf(turn));
      return send(route);
    },

    async beforeFinish(turn, answer) {
      if (turn.options.headless) await awaitBackgroundWork(turn);
      const task = attempts.runningTaskOf(turn.sessionId);
      const schema = task && attemptOf(task).schema;
      return schema && schemaObjection(turn.journal, schema, answer);
    },

    onAppend(event, state) {
      // Subagents charge their own.
      if (event.type === "usage.updated" && event.payload.spent.role !== "subagent" && state.turn)
        ledger.chargeUsage(
          subagents.scopeOf(state.id, state.turn.turnId),
          event.payload.spent.usage,
        );
      if (
        state.parentId &&
        (event.type === "usage.updated" || event.type === "tool.call.requested")
      )
        relayToRoot(event, state);
    },

    async sessionDeleted(sessionId) {
      for (const task of runtime.tasks.ofSession(sessionId))
        ledger.close(task.type === "subagent" ? attemptOf(task).scope : task.id);
      for (const child of records.childrenOf(sessionId)) {
        if (sessions.exists(child.id)) await sessions.delete(sessions.get(child.id));
        records.remove(child);
      }
    },
  };
}
