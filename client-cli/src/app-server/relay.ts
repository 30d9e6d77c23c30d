// Stands between an editor and the daemon, so that the editor needs no token and sees no restart.
import {
  Client,
  ErrorCode,
  type MethodName,
  OrcaError,
  PROTOCOL_VERSION,
  type Params,
  isObject,
  uniqueKey,
} from "#protocol";
import type { Context } from "../context.ts";
import { Subscriptions } from "./subscriptions.ts";

/** Given an `idempotencyKey` if they have none, which makes them safe to repeat. */
const prompts = new Set<string>(["turn/start", "turn/steer"] satisfies MethodName[]);

/** Sent again when the daemon dies before it answers. Any other request then fails. */
const repeatable = new Set<string>([
  ...prompts,
  ...([
    "daemon/status",
    "inbox/list",
    "session/attach",
    "session/create",
    "session/detach",
    "session/find",
    "session/history",
    "session/list",
    "session/resume",
    "session/stop",
    "session/update",
    "session/watch",
    "turn/continue",
  ] satisfies MethodName[]),
]);

interface Upstream {
  client: Client;
  subscriptions: Subscriptions;
  methodsWithEnv: Set<string>;
}

export class Relay {
  private upstream: Promise<Upstream> | undefined;

  constructor(
    private readonly context: Context,
    private readonly notify: (method: string, params: unknown) => void,
  ) {}

  async answer(method: string, given: unknown): Promise<unknown> {
    if (method === "initialize") return this.initialize(given as Partial<Params<"initialize">>);
    if (!this.upstream) throw new OrcaError("Call `initialize` first.", ErrorCode.unauthenticated);
    const { client, subscriptions, methodsWithEnv } = await this.upstream;
    const params = isObject(given)
      ? this.completed(method, given, methodsWithEnv.has(method))
      : given;
    client.revive();
    // The daemon checks the name and the params.
    const result = await client[repeatable.has(method) ? "persist" : "request"](
      method as MethodName,
      params as never,
    );
    subscriptions.record(method, params, result);
    return result;
  }

  setPaused(isPaused: boolean): void {
    this.upstream?.then(
      ({ client }) => client.setPaused(isPaused),
      () => {},
    );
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
      throw new OrcaError(
        "`initialize` needs a whole `protocolVersion` and a `client`.",
        ErrorCode.invalidParams,
      );
    }
    if (protocolVersion !== PROTOCOL_VERSION) {
      const message = `Protocol version ${protocolVersion} is not supported. Supported versions: ${PROTOCOL_VERSION}.`;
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
    return {
      client,
      subscriptions: new Subscriptions(client, this.notify),
      methodsWithEnv: new Set(methodsWithEnv),
    };
  }
}
