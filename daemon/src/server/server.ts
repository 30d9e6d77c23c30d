// Serves the method table to any stream: the handshake, validation, and answers only once stored.
import { timingSafeEqual } from "node:crypto";
import type { Duplex } from "node:stream";
import { ResponseError } from "vscode-jsonrpc";
import {
  type Build,
  ErrorCode,
  MAX_FRAME_BYTES,
  type MethodName,
  OrcaError,
  PROTOCOL_VERSION,
  type Params,
  type Result,
  messageOf,
} from "#protocol";
import { serverMessages } from "#protocol/messages/daemon/server";
import { methods } from "#protocol/wire/methods/index";
import { Environment as EnvironmentShape } from "#protocol/wire/shapes";
import { Listeners, type MaybePromise } from "../base/async.ts";
import type { Logger } from "../base/logger.ts";
import { schemaFault } from "../base/validate.ts";
import { type Worded, withWordings } from "../base/wordings.ts";
import type { Store } from "../store/store.ts";
import { ClientPeer, type Origin } from "./peer.ts";
import { Tickets, digestOf } from "./tickets.ts";

const HANDSHAKE_DEADLINE_MS = 10_000;
const MAX_OPEN_REQUESTS = 1024;
const ANY_VERSION_METHODS = new Set(["daemon/status", "daemon/stop"]);

export type ServerHandlers = {
  [Name in MethodName]?: (
    params: Params<Name>,
    peer: ClientPeer,
  ) => MaybePromise<Worded<Result<Name>>>;
};

interface ServerOptions {
  token: string;
  build: Build;
  store: Store;
  log: Logger;
}

const isMethod = (name: string): name is MethodName => Object.hasOwn(methods, name);

/** A method may also have an `env` that means something else, such as an MCP server's variables. */
const methodsWithEnv = Object.entries(methods).flatMap(([name, { params }]) => {
  const { env } = params.properties as { env?: object };
  return JSON.stringify(env) === JSON.stringify(EnvironmentShape) ? [name] : [];
});

/** `data` has its own meaning for each error, so `wordings` goes beside `message`, as it does anywhere. */
class WordedError extends ResponseError<unknown> {
  constructor(error: OrcaError) {
    super(error.code, error.message, error.data);
    const json = { ...this.toJson(), wordings: error.wording && { message: error.wording } };
    // The library's constructor resets the prototype, which would lose a method.
    this.toJson = () => json;
  }
}

export class Server {
  /** The clients that have shown the token. */
  readonly peers = new Set<ClientPeer>();
  readonly onPeersChange = new Listeners<[]>();
  private readonly tickets = new Tickets<string>();
  private readonly handlers: ServerHandlers = {
    initialize: (params, peer) => this.initialize(params, peer),
    "daemon/ticket": () => this.tickets.issue(this.options.token),
  };

  constructor(private readonly options: ServerOptions) {}

  serve(handlers: ServerHandlers): void {
    Object.assign(this.handlers, handlers);
  }

  accept(stream: Duplex, origin: Origin): ClientPeer {
    const peer = new ClientPeer(stream, origin, this.options.log);
    const deadline = setTimeout(
      () => peer.phase === "unknown" && stream.destroy(),
      HANDSHAKE_DEADLINE_MS,
    );
    peer.closed.addEventListener("abort", () => {
      clearTimeout(deadline);
      if (this.peers.delete(peer)) this.onPeersChange.call();
    });
    peer.rpc.onRequest((method, params) => {
      peer.openRequests++;
      return this.answer(peer, method, params ?? {})
        .catch((error: unknown) => this.responseError(method, error))
        .finally(() => peer.openRequests--);
    });
    peer.rpc.listen();
    peer.limitStranger(stream);
    return peer;
  }

  private async answer(peer: ClientPeer, method: string, params: unknown): Promise<unknown> {
    if (!peer.keepsUp() && peer.phase === "unknown") return null;
    const mayCall =
      method === "initialize" ||
      peer.phase === "initialised" ||
      (peer.phase === "authenticated" && ANY_VERSION_METHODS.has(method));
    if (!mayCall) throw new OrcaError(serverMessages.initializeFirst(), ErrorCode.unauthenticated);
    if (peer.openRequests > MAX_OPEN_REQUESTS)
      throw new OrcaError(serverMessages.tooManyRequests({ limit: MAX_OPEN_REQUESTS }));
    const handler = isMethod(method) && this.handlers[method];
    if (!handler)
      throw new OrcaError(serverMessages.noMethod({ method }), ErrorCode.methodNotFound);
    const fault = schemaFault(methods[method].params, params);
    if (fault)
      throw new OrcaError(serverMessages.invalidParams({ method, fault }), ErrorCode.invalidParams);

    const { store } = this.options;
    const writesBefore = store.writeCount;
    const returned: unknown = handler(params as never, peer);
    const result: unknown = returned instanceof Promise ? await returned : returned;
    if (store.writeCount !== writesBefore) await store.committedOrFailed();
    return withWordings(result);
  }

  private admit({ token = "", ticket }: Params<"initialize">): string | undefined {
    const bought = this.tickets.redeem(ticket);
    if (bought || timingSafeEqual(digestOf(token), digestOf(this.options.token))) return bought;
    throw new OrcaError(
      ticket === undefined ? serverMessages.badToken() : serverMessages.badTicket(),
      ErrorCode.unauthenticated,
    );
  }

  private initialize(params: Params<"initialize">, peer: ClientPeer): Result<"initialize"> {
    const { protocolVersion, client } = params;
    const { build } = this.options;
    let token: string | undefined;
    try {
      token = peer.admit ? peer.admit(params) : this.admit(params);
    } catch (error) {
      peer.close();
      throw error;
    }
    peer.clientId = client.id;
    peer.phase = protocolVersion === PROTOCOL_VERSION ? "initialised" : "authenticated";
    peer.limits.maxFrameBytes = MAX_FRAME_BYTES;
    this.peers.add(peer);
    this.onPeersChange.call();
    if (peer.phase !== "initialised") {
      const message = serverMessages.unsupportedVersion({
        given: protocolVersion,
        supported: PROTOCOL_VERSION,
      });
      throw new OrcaError(message, ErrorCode.unsupportedVersion, { supported: [PROTOCOL_VERSION] });
    }
    const daemon = { version: build.version, pid: process.pid, build };
    return {
      protocolVersion,
      daemon,
      token,
      capabilities: { methods: Object.keys(this.handlers), methodsWithEnv },
    };
  }

  private responseError(method: string, error: unknown): ResponseError<unknown> {
    if (error instanceof OrcaError) return new WordedError(error);
    this.options.log.error({ err: error, method }, "a request failed");
    return new ResponseError(ErrorCode.internal, messageOf(error));
  }
}
