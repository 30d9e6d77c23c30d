// Stands between an editor and the daemon, so that the editor needs no token and sees no restart.
import {
  Client,
  ErrorCode,
  type MethodName,
  OrcaError,
  PROTOCOL_VERSION,
  type Params,
  type SessionEvent,
  codeOf,
  isObject,
  uniqueKey,
} from "#protocol";
import { texts } from "#protocol/messages/cli/app-server";
import type { Context } from "../context.ts";

/** Given an `idempotencyKey` if they have none, which makes them safe to repeat. */
const prompts = new Set<string>(["turn/start", "turn/steer"] satisfies MethodName[]);

/** Sent again when the daemon dies before it answers. Any other request then fails. */
const repeatable = new Set<string>([
  ...prompts,
  ...([
    "daemon/status",
    "inbox/list",
    "session/create",
    "session/detach",
    "session/find",
    "session/history",
    "session/list",
    "session/resume",
    "session/stop",
    "session/update",
    "turn/continue",
  ] satisfies MethodName[]),
]);

const LIST = Symbol();

interface Upstream {
  client: Client;
  methodsWithEnv: Set<string>;
}

export class Relay {
  private upstream: Promise<Upstream> | undefined;
  /** What ends each of the editor's subscriptions, by session id or by `LIST`. */
  private readonly stops = new Map<unknown, () => void>();

  constructor(
    private readonly context: Context,
    private readonly notify: (method: string, params: unknown) => void,
  ) {}

  async answer(method: string, given: unknown): Promise<unknown> {
    if (method === "initialize") return this.initialize(given as Partial<Params<"initialize">>);
    if (!this.upstream) throw new OrcaError(texts.initializeFirst(), ErrorCode.unauthenticated);
    const { client, methodsWithEnv } = await this.upstream;
    const params = isObject(given)
      ? this.completed(method, given, methodsWithEnv.has(method))
      : given;
    client.revive();
    if (method === "session/attach") return this.attach(client, params as Params<typeof method>);
    if (method === "session/watch") {
      const watching = client.subscriptions.watch((change) =>
        this.notify("session/changed", change),
      );
      return this.keep(LIST, await watching);
    }
    // The daemon checks the name and the params.
    const result = await client[repeatable.has(method) ? "persist" : "request"](
      method as MethodName,
      params as never,
    );
    if (method === "session/detach") this.drop((params as Params<typeof method>).sessionId);
    return result;
  }

  setPaused(isPaused: boolean): void {
    this.upstream?.then(
      ({ client }) => client.setPaused(isPaused),
      () => {},
    );
  }

  private async attach(client: Client, params: Params<"session/attach">): Promise<unknown> {
    const { sessionId } = params;
    const onEvent = (event: SessionEvent) => {
      if (event.type === "session.deleted") this.drop(sessionId);
      this.notify("session/event", { sessionId, ...event });
    };
    const onLost = (error: unknown) => {
      if (codeOf(error) === ErrorCode.notFound) onEvent({ type: "session.deleted", payload: {} });
    };
    return this.keep(sessionId, await client.subscriptions.attach(params, { onEvent, onLost }));
  }

  /** A subscription replaces the editor's earlier one, as it would at the daemon. */
  private keep(key: unknown, { stop, ...result }: { stop: () => void }): object {
    this.drop(key);
    this.stops.set(key, stop);
    return result;
  }

  private drop(key: unknown): void {
    this.stops.get(key)?.();
    this.stops.delete(key);
  }

  private completed(method: string, params: Record<string, unknown>, takesEnv: boolean): object {
    const { settings, sessionEnv } = this.context;
    return {
      ...(method === "session/create" && settings),
      ...(prompts.has(method) && { idempotencyKey: uniqueKey() }),
      ...params,
      ...(takesEnv && { env: sessionEnv && (params.env ?? sessionEnv) }),
    };
  }

  private async initialize({
    protocolVersion,
    client: info,
  }: Partial<Params<"initialize">>): Promise<unknown> {
    if (!Number.isInteger(protocolVersion) || !info) {
      throw new OrcaError(texts.badInitialize(), ErrorCode.invalidParams);
    }
    if (protocolVersion !== PROTOCOL_VERSION) {
      const message = texts.unsupportedVersion({
        version: String(protocolVersion),
        supported: PROTOCOL_VERSION,
      });
      throw new OrcaError(message, ErrorCode.unsupportedVersion, { supported: [PROTOCOL_VERSION] });
    }
    this.upstream ??= this.connect(info).catch((error: unknown) => {
      this.upstream = undefined;
      throw error;
    });
    return (await this.upstream).client.hello();
  }

  private async connect(info: Params<"initialize">["client"]): Promise<Upstream> {
    const client = await Client.open(() => this.context.dial(info), info.name, info.version);
    const { methodsWithEnv } = (await client.hello()).capabilities;
    client.onAny((method, params) => {
      if (method !== "session/event" && method !== "session/changed") this.notify(method, params);
    });
    return { client, methodsWithEnv: new Set(methodsWithEnv) };
  }
}
