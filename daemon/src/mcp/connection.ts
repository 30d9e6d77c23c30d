// One live connection. This file and those that it imports load the SDK, so it is imported late.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolResultSchema,
  type ElicitRequest,
  ElicitRequestSchema,
  type ElicitResult,
  ListRootsRequestSchema,
  McpError,
  ResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { OrcaError, messageOf } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { abortable } from "../base/async.ts";
import type { Children } from "../base/children.ts";
import { edited, phraseOf, withoutStop } from "../base/phrases.ts";
import * as lists from "./catalog.ts";
import { LoginNeeded, SessionExpired, Unanswered } from "./errors.ts";
import type { Launch } from "./launch.ts";
import type { Logins } from "./logins.ts";
import { remoteTransport } from "./remote.ts";
import { StdioTransport } from "./stdio.ts";

const NO_TIMEOUT = 2 ** 31 - 1;
const GOODBYE_MS = 1000;
const MAX_CAUSE_LENGTH = 500;
const MIN_SECRET_LENGTH = 8;

export interface Services {
  children: Children;
  logins: Logins;
  version: string;
}

/** On whose behalf a request is made. */
export interface Caller {
  sessionId: string;
  signal: AbortSignal;
  /** How long the server may be silent. The time that the user takes to answer does not count. */
  timeoutMs: number;
  onProgress?(text: string): void;
  elicit?(request: ElicitRequest["params"]): Promise<ElicitResult>;
}

interface OpenRequest {
  caller: Caller;
  isAsking: boolean;
  deadline: NodeJS.Timeout;
}

function httpStatusOf(error: unknown): number | undefined {
  const code = error instanceof StreamableHTTPError ? error.code : undefined;
  return code !== undefined && code > 0 ? code : undefined;
}

export class Connection {
  catalog: lists.Catalog = { tools: [], skippedTools: [], prompts: [], hasResources: false };
  /** Why the connection is over, once it is. */
  ending: OrcaError | undefined;
  private readonly client: Client;
  private readonly transport: Transport;
  private readonly open = new Set<OpenRequest>();
  private readonly staleLists = new Set<"tools" | "prompts">();
  private listing: Promise<void> = Promise.resolve();
  private resourceList: Promise<lists.Resources> | undefined;
  private lastRefusal: OrcaError | undefined;
  private isProbing = false;

  constructor(
    private readonly launch: Launch,
    { children, logins, version }: Services,
  ) {
    const { workspace, env } = launch;
    this.transport =
      launch.transport === "stdio"
        ? new StdioTransport(children, { argv: launch.argv, cwd: workspace, env })
        : remoteTransport(launch, logins, (error) => (this.lastRefusal = error));
    const capabilities = { roots: {}, elicitation: { form: {}, url: {} } };
    const client = (this.client = new Client({ name: "orca", version }, { capabilities }));
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: [{ uri: pathToFileURL(workspace).href, name: basename(workspace) }],
    }));
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => this.elicit(params));
    client.fallbackNotificationHandler = async ({ method }) => {
      if (method === "notifications/resources/list_changed") this.resourceList = undefined;
      if (method === "notifications/tools/list_changed") await this.relist("tools");
      if (method === "notifications/prompts/list_changed") await this.relist("prompts");
    };
    client.onclose = () =>
      (this.ending ??= this.explain(new OrcaError(mcpMessages.connectionClosed())));
  }

  /** Resolves once the catalog is known. `signal` is the deadline. */
  async start(signal: AbortSignal): Promise<void> {
    const { client } = this;
    const handshake = async () => {
      await client.connect(this.transport, { timeout: NO_TIMEOUT });
      client.onerror = (error) => void this.checkAlive(error);
      const { tools, prompts, resources } = client.getServerCapabilities() ?? {};
      const instructions = client.getInstructions();
      this.catalog = { ...this.catalog, instructions, hasResources: resources !== undefined };
      // Tools are of use without the prompts.
      await Promise.all([
        tools && this.relist("tools"),
        prompts && this.relist("prompts").catch(() => {}),
      ]);
    };
    try {
      await abortable(handshake(), signal);
    } catch (error) {
      const cause = this.explain(error instanceof SseError ? (this.lastRefusal ?? error) : error);
      void this.close(cause);
      throw cause;
    }
  }

  async callTool(name: string, args: Record<string, unknown>, caller: Caller) {
    const request = { method: "tools/call", params: { name, arguments: args } } as const;
    const result = await this.ask(caller, (options) =>
      this.client.request(request, CallToolResultSchema, options),
    );
    // If the call changed the list of tools, the next step should see the new one.
    await abortable(this.listing, caller.signal).catch(() => {});
    return result;
  }

  getPrompt(name: string, args: Record<string, string>, caller: Caller) {
    return this.ask(caller, (options) => this.client.getPrompt({ name, arguments: args }, options));
  }

  readResource(uri: string, caller: Caller) {
    return this.ask(caller, (options) => this.client.readResource({ uri }, options));
  }

  /** With `cached`, the last list serves until the server says that it has changed. */
  resources({ cached = false } = {}): Promise<lists.Resources> {
    if (cached && this.resourceList) return this.resourceList;
    return (this.resourceList = lists.listResources(this.fetchPage).catch((error: unknown) => {
      this.resourceList = undefined;
      throw this.explain(error);
    }));
  }

  async close(cause = new OrcaError(mcpMessages.stopped())): Promise<void> {
    const { transport } = this;
    this.ending ??= cause;
    this.client.onerror = undefined;
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(GOODBYE_MS)]);
    await transport.close();
  }

  private readonly fetchPage: lists.FetchPage = (method, cursor) =>
    this.client.request({ method, params: cursor ? { cursor } : {} }, ResultSchema, {
      timeout: this.launch.startupTimeoutMs,
    });

  /** Lists are fetched one after another, and a burst of changes costs one more fetch. */
  private relist(kind: "tools" | "prompts"): Promise<void> {
    if (this.staleLists.has(kind)) return this.listing;
    this.staleLists.add(kind);
    const { name } = this.launch;
    const fetched = this.listing.then(async () => {
      this.staleLists.delete(kind);
      const part =
        kind === "tools"
          ? await lists.listTools(name, this.fetchPage)
          : { prompts: await lists.listPrompts(name, this.fetchPage) };
      this.catalog = { ...this.catalog, ...part };
    });
    this.listing = fetched.catch(() => {});
    return fetched;
  }

  private async ask<Value>(
    caller: Caller,
    send: (options: RequestOptions) => Promise<Value>,
  ): Promise<Value> {
    caller.signal.throwIfAborted();
    // The SDK would cancel a request that ended long ago, if it were given the turn's own signal.
    const cancel = new AbortController();
    const onAbort = () => cancel.abort("The user interrupted the call.");
    const request: OpenRequest = {
      caller,
      isAsking: false,
      deadline: setTimeout(() => request.isAsking || cancel.abort("Timed out."), caller.timeoutMs),
    };
    caller.signal.addEventListener("abort", onAbort);
    this.open.add(request);
    try {
      return await send({
        signal: cancel.signal,
        timeout: NO_TIMEOUT,
        onprogress({ progress, total, message }) {
          request.deadline.refresh();
          caller.onProgress?.(message ?? `${progress}${total ? ` of ${total}` : ""}`);
        },
      });
    } catch (error) {
      caller.signal.throwIfAborted();
      if (cancel.signal.aborted)
        throw new Unanswered(mcpMessages.callTimedOut({ seconds: caller.timeoutMs / 1000 }));
      if (error instanceof LoginNeeded || error instanceof SessionExpired) void this.close(error);
      else if (this.ending) throw new Unanswered(phraseOf(this.ending));
      const isGatewayError = (httpStatusOf(error) ?? 0) >= 500;
      throw isGatewayError ? new Unanswered(phraseOf(this.explain(error))) : this.explain(error);
    } finally {
      clearTimeout(request.deadline);
      caller.signal.removeEventListener("abort", onAbort);
      this.open.delete(request);
    }
  }

  /** The protocol does not say which call a question belongs to, and the wrong session must not get it. */
  private async elicit(params: ElicitRequest["params"]): Promise<ElicitResult> {
    const free = [...this.open].filter(({ isAsking }) => !isAsking);
    const request = free.at(-1);
    if (free.some(({ caller }) => caller.sessionId !== request?.caller.sessionId)) {
      throw new Error(
        'Several sessions are calling this server, so Orca cannot tell whom to ask. Try again, or set scope = "session" for it.',
      );
    }
    if (!request?.caller.elicit) return { action: "cancel" };
    request.isAsking = true;
    try {
      return await request.caller.elicit(params);
    } finally {
      request.isAsking = false;
      if (this.open.has(request)) request.deadline.refresh();
    }
  }

  /** The SDK leaves a request waiting when its stream breaks, so a fault is followed by a ping. */
  private async checkAlive(fault: Error): Promise<void> {
    // Reopening that stream would give a session that was never initialised.
    if (fault instanceof SseError) return this.close(new OrcaError(mcpMessages.streamEnded()));
    if (this.isProbing || this.launch.transport === "stdio") return;
    this.isProbing = true;
    try {
      await this.client.ping({ timeout: this.launch.startupTimeoutMs });
    } catch (error) {
      if (!(error instanceof McpError)) await this.close(this.explain(error));
    } finally {
      this.isProbing = false;
    }
  }

  /** One line for the user, with what a local server last said. */
  private explain(error: unknown): OrcaError {
    if (error instanceof LoginNeeded || error instanceof SessionExpired) return error;
    const local = this.transport instanceof StdioTransport ? this.transport : undefined;
    const line = (text: string) =>
      this.launch.secrets
        .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
        .reduce((masked, secret) => masked.replaceAll(secret, "[hidden]"), text)
        .replaceAll(/^\s+at .*$/gm, "")
        .replaceAll(/\s+/g, " ")
        .trim();
    const code = httpStatusOf(error);
    const said = code ? `HTTP ${code}: ${messageOf(error)}` : phraseOf(error);
    const cause = withoutStop(
      edited(local?.ending ?? said, (text) => line(text).slice(0, MAX_CAUSE_LENGTH)),
    );
    const isRefusal = error instanceof McpError && !local?.ending;
    const noise = isRefusal ? "" : line(local?.noise ?? "").slice(-MAX_CAUSE_LENGTH);
    const message = noise ? mcpMessages.withLastOutput({ cause, output: noise }) : cause;
    return error instanceof Unanswered ? new Unanswered(message) : new OrcaError(message);
  }
}
