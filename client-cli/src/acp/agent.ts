// The Agent Client Protocol's methods, each in terms of Orca's own.
import {
  type AgentApp,
  type AgentContext,
  type AgentRequestHandlersByMethod,
  type AgentRequestMethod,
  type ClientCapabilities,
  type McpServer,
  PROTOCOL_VERSION,
  RequestError,
  agent,
} from "@agentclientprotocol/sdk";
import { type Client, ErrorCode, OrcaError, type Result, codeOf, messageOf } from "#protocol";
import { texts } from "#protocol/messages/cli/acp";
import type { Context } from "../context.ts";
import { warn } from "../output.ts";
import { mcpCapabilities, serverConfigOf } from "./mcp-servers.ts";
import { inputOf, promptCapabilities } from "./prompt.ts";
import { EditorSession } from "./session.ts";
import { settingOf } from "./settings.ts";

const RESOURCE_NOT_FOUND = -32002;
const acpCodes = new Map<unknown, number>([
  [ErrorCode.notFound, RESOURCE_NOT_FOUND],
  [ErrorCode.invalidParams, ErrorCode.invalidParams],
]);

/** Editors show an error's message, and the SDK would replace ours with "Internal error". */
const forEditor = (error: unknown) =>
  new RequestError(acpCodes.get(codeOf(error)) ?? ErrorCode.internal, messageOf(error));

export function createAgent(context: Context): AgentApp {
  const app = agent({ name: "orca" });
  const sessions = new Map<string, EditorSession>();
  let capabilities: ClientCapabilities = {};

  function handle<Method extends AgentRequestMethod>(
    method: Method,
    handler: AgentRequestHandlersByMethod[Method],
  ): void {
    const guarded = async (request: never) => {
      try {
        return await handler(request);
      } catch (error) {
        throw forEditor(error);
      }
    };
    app.onRequest(method, guarded as typeof handler);
  }

  /** An editor outlives `orca daemon stop`, and its next request starts another daemon. */
  async function daemon(): Promise<Client> {
    const client = await context.connect();
    client.revive();
    return client;
  }

  function opened(sessionId: string): EditorSession {
    const session = sessions.get(sessionId);
    if (session) return session;
    throw new OrcaError(texts.notOpen({ sessionId }), ErrorCode.notFound);
  }

  async function adopt(
    { sessionId, warnings }: Result<"session/create">,
    editor: AgentContext,
    { mcpServers = [], replay = false }: { mcpServers?: McpServer[]; replay?: boolean },
  ) {
    for (const warning of warnings) warn(warning);
    sessions.get(sessionId)?.close();
    const parties = { client: await daemon(), editor, capabilities, env: context.sessionEnv };
    const session = await EditorSession.open(parties, sessionId, {
      replay,
      servers: mcpServers.map(serverConfigOf),
    });
    sessions.set(sessionId, session);
    return session.choices();
  }

  const resume = async (sessionId: string) =>
    (await daemon()).persist("session/resume", { sessionId, env: context.sessionEnv });

  handle("initialize", ({ params }) => {
    capabilities = params.clientCapabilities ?? {};
    return {
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: "orca", title: "Orca", version: context.install.build.version },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities,
        mcpCapabilities,
        sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, title: {} },
      },
      authMethods: [],
    };
  });

  handle("session/new", async ({ params: { cwd, mcpServers }, client: editor }) => {
    const request = { cwd, env: context.sessionEnv, ...context.settings };
    const created = await (await daemon()).persist("session/create", request);
    return { sessionId: created.sessionId, ...(await adopt(created, editor, { mcpServers })) };
  });

  handle("session/load", async ({ params, client: editor }) =>
    adopt(await resume(params.sessionId), editor, { ...params, replay: true }),
  );

  handle("session/resume", async ({ params, client: editor }) =>
    adopt(await resume(params.sessionId), editor, params),
  );

  handle("session/list", async ({ params: { cwd, cursor } }) => {
    const filter = { cwd: cwd ?? undefined, cursor: cursor ?? undefined };
    const page = await (await daemon()).persist("session/list", filter);
    return {
      nextCursor: page.nextCursor,
      sessions: page.sessions.map((session) => ({
        sessionId: session.id,
        cwd: session.cwd,
        title: session.title || null,
        updatedAt: new Date(session.updatedAt).toISOString(),
      })),
    };
  });

  handle("session/prompt", ({ params }) => opened(params.sessionId).prompt(inputOf(params.prompt)));

  app.onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel());

  handle("session/set_mode", async ({ params }) => {
    await opened(params.sessionId).change(settingOf("mode", params.modeId));
    return {};
  });

  handle("session/set_config_option", async ({ params }) => {
    const session = opened(params.sessionId);
    await session.change(settingOf(params.configId, params.value));
    return { configOptions: session.choices().configOptions };
  });

  handle("session/set_title", async ({ params: { sessionId, title } }) => ({
    title: (await (await daemon()).persist("session/update", { sessionId, title })).title,
  }));

  handle("session/close", async ({ params: { sessionId } }) => {
    const session = opened(sessionId);
    await session.cancel();
    session.close();
    sessions.delete(sessionId);
    return {};
  });

  handle("session/delete", async ({ params: { sessionId } }) => {
    await (await daemon()).request("session/delete", { sessionId });
    sessions.get(sessionId)?.close();
    sessions.delete(sessionId);
    return {};
  });

  return app;
}
