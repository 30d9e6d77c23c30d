// A pooled server as one turn uses it.
import { type McpServerConfig, OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { type Phrase, phraseOf, withoutStop } from "../../../base/phrases.ts";
import type { Caller, Connection } from "../../../mcp/connection.ts";
import { Unanswered } from "../../../mcp/errors.ts";
import type { PooledServer } from "../../../mcp/server.ts";
import type { Turn } from "../../../turn/turn.ts";

const TOOL_TIMEOUT_MS = 5 * 60_000;

export interface Attached {
  config: McpServerConfig;
  /** Of its tools' and prompts' names. */
  prefix: string;
  server: PooledServer;
}

export const describeFailure = (server: string, cause: Phrase): Phrase =>
  mcpMessages.failure({ server, cause: withoutStop(cause) });

/** Makes a request for a turn. An error names the server, and keeps its kind. */
export async function request<Value>(
  { config, server }: Attached,
  turn: Turn,
  work: (connection: Connection, caller: Caller) => Promise<Value>,
): Promise<Value> {
  const { sessionId, signal } = turn;
  const caller = { sessionId, signal, timeoutMs: config.tool_timeout_ms ?? TOOL_TIMEOUT_MS };
  try {
    return await server.use(signal, (connection) => work(connection, caller));
  } catch (error) {
    signal.throwIfAborted();
    const message = describeFailure(config.name, phraseOf(error));
    throw error instanceof Unanswered ? new Unanswered(message) : new OrcaError(message);
  }
}
