// MCP servers in sessions. Nothing here loads the SDK until a server is connected.
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Turn } from "../../../turn/turn.ts";
import { describeFailure } from "./attached.ts";
import { configMethods } from "./config-methods.ts";
import { loginMethods } from "./login-methods.ts";
import { expandPromptCommand } from "./prompts.ts";
import { attachMentionedResources } from "./resources.ts";
import { type McpServices, Servers } from "./servers.ts";
import { serverStatus } from "./status-methods.ts";
import { TurnServers } from "./turn-servers.ts";

function mayUseServers({ journal }: Turn): boolean {
  const { bare, tools } = journal.state.settings;
  return !bare && (tools?.some((name) => name.includes("mcp_")) ?? true);
}

export function mcp(services: McpServices): Feature {
  const servers = new Servers(services);
  const status = serverStatus(servers);
  const ofTurn = new WeakMap<Turn, TurnServers>();
  /** By session, what its user has been warned of. A subagent adds only what its root has not said. */
  const warned = new Map<string, Set<string>>();

  const warnOnce = (turn: Turn) => (phrase: Phrase) => {
    const message = englishOf(phrase);
    const known = warned.get(turn.sessionId) ?? new Set();
    const { root } = services.sessions.get(turn.sessionId);
    if (known.has(message) || warned.get(root.id)?.has(message)) return;
    warned.set(turn.sessionId, known.add(message));
    turn.warn(phrase);
  };

  return {
    methods: { ...status.methods, ...configMethods(servers), ...loginMethods(servers) },
    slashCommands: status.slashCommands,

    async aroundTurn(turn, work) {
      if (!mayUseServers(turn)) return work();
      const { definitions, problems } = servers.in(turn, turn.sessionId);
      problems.forEach(warnOnce(turn));
      if (definitions.length === 0) return work();
      const held = new TurnServers(turn, definitions, servers.pool, warnOnce(turn));
      ofTurn.set(turn, held);
      return work().finally(() => held.release());
    },

    async turnStarted(turn) {
      const attached = ofTurn.get(turn)?.attached ?? [];
      await expandPromptCommand(turn, attached);
      if (attached.length > 0) await attachMentionedResources(turn, attached);
    },

    tools: (turn) => ofTurn.get(turn)?.tools() ?? [],

    aroundRequest(turn, route, send) {
      ofTurn.get(turn)?.announce();
      return send(route);
    },

    diagnose(folder) {
      const { definitions, problems } = servers.in(folder);
      const faults = definitions.flatMap(({ config, fault }) =>
        fault ? describeFailure(config.name, fault) : [],
      );
      return [...problems, ...faults].map((detail) => ({ name: "MCP", status: "warning", detail }));
    },

    sessionUnloaded: (sessionId) => void warned.delete(sessionId),

    sessionDeleted: (sessionId) => servers.pool.stop(({ owner }) => owner === sessionId),

    stop: () => servers.pool.stop(() => true),
  };
}
