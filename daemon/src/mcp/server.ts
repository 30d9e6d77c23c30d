// A pooled server across its connections: started when needed, and started again after it dies.
import { type McpServer, OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { abortable } from "../base/async.ts";
import { phraseOf } from "../base/phrases.ts";
import type { Worded } from "../base/wordings.ts";
import type { Catalog } from "./catalog.ts";
import type { Connection, Services } from "./connection.ts";
import { LoginNeeded, SessionExpired } from "./errors.ts";
import type { Launch } from "./launch.ts";

const NO_CATALOG: Catalog = { tools: [], skippedTools: [], prompts: [], hasResources: false };

export class PooledServer {
  /** When the present attempt to connect began. */
  startedAt = 0;
  /** Whether the last attempt ran into its deadline, so that the next is not worth waiting for. */
  timedOut = false;
  /** The last one that worked. It stays after its end, so that its tools can bring the server back. */
  private connection: Connection | undefined;
  private attempt: { result: Promise<Connection>; cancel: AbortController } | undefined;
  private failure: unknown;

  constructor(
    readonly launch: Launch,
    private readonly services: Services,
  ) {}

  get catalog(): Catalog {
    return this.connection?.catalog ?? NO_CATALOG;
  }

  get live(): Connection | undefined {
    return this.connection?.ending ? undefined : this.connection;
  }

  get state(): Pick<Worded<McpServer>, "status" | "error"> {
    if (this.attempt) return { status: "connecting" };
    if (this.live) return { status: "connected" };
    const cause = this.failure ?? this.connection?.ending;
    if (!cause) return { status: "stopped" };
    return {
      status: cause instanceof LoginNeeded ? "needs-login" : "failed",
      error: phraseOf(cause),
    };
  }

  /** Connects unless it is connected. Never rejects: `state` tells how it went. */
  async start(): Promise<void> {
    await this.connect().catch(() => {});
  }

  /** Resolves when no attempt is under way. It starts none. */
  async settled(): Promise<void> {
    await this.attempt?.result.catch(() => {});
  }

  /** Runs `work` on a live connection. Only a request that the server cannot have acted on is repeated. */
  async use<Value>(
    signal: AbortSignal,
    work: (connection: Connection) => Promise<Value>,
  ): Promise<Value> {
    const once = async () => work(await abortable(this.connect(), signal));
    return once().catch((error: unknown) => {
      if (error instanceof SessionExpired) return once();
      throw error;
    });
  }

  async stop(): Promise<void> {
    this.attempt?.cancel.abort(new OrcaError(mcpMessages.stopped()));
    await this.settled();
    const { connection } = this;
    [this.connection, this.failure, this.timedOut] = [undefined, undefined, false];
    await connection?.close();
  }

  private connect(): Promise<Connection> {
    if (this.live) return Promise.resolve(this.live);
    if (!this.attempt) {
      const cancel = new AbortController();
      this.startedAt = Date.now();
      this.attempt = {
        cancel,
        result: this.open(cancel).finally(() => (this.attempt = undefined)),
      };
    }
    return this.attempt.result;
  }

  private async open(cancel: AbortController): Promise<Connection> {
    const { Connection } = await import("./connection.ts");
    const { startupTimeoutMs } = this.launch;
    const late = mcpMessages.startTimedOut({ seconds: startupTimeoutMs / 1000 });
    const deadline = setTimeout(() => cancel.abort(new OrcaError(late)), startupTimeoutMs);
    try {
      const connection = new Connection(this.launch, this.services);
      await connection.start(cancel.signal);
      this.failure = undefined;
      return (this.connection = connection);
    } catch (error) {
      this.failure = error;
      throw error;
    } finally {
      clearTimeout(deadline);
      this.timedOut = cancel.signal.aborted;
    }
  }
}
