import type { McpServer } from "#protocol";
import { englishOf } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import { type Launch, transportOf } from "../../../mcp/launch.ts";
import type { Feature, MethodHandlers } from "../../../session/feature.ts";
import { type Definition, offersTool } from "./definitions.ts";
import { usageOf } from "./prompts.ts";
import { mentionOf } from "./resources.ts";
import type { Servers } from "./servers.ts";

const MAX_COMPLETIONS = 30;

export function serverStatus(servers: Servers): Pick<Feature, "methods" | "slashCommands"> {
  const { pool, logins } = servers;

  function describe({ config, origin, launch, fault }: Definition): Worded<McpServer> {
    const server = launch && pool.find(launch);
    const { tools = [], skippedTools = [], prompts = [] } = server?.catalog ?? {};
    const isOffered = ({ name }: { name: string }) => offersTool(config, name);
    const words = [config.command ?? "", ...(config.args ?? [])];
    const unstarted = launch ? "stopped" : fault ? "failed" : "disabled";
    return {
      name: config.name,
      origin,
      transport: transportOf(config),
      target:
        config.url ??
        words.map((word) => (/\s/.test(word) ? JSON.stringify(word) : word)).join(" "),
      variables: Object.keys(config.env ?? {}),
      headers: Object.keys(config.headers ?? {}),
      ...(server?.state ?? { status: unstarted, error: fault }),
      loggedIn: launch !== undefined && "url" in launch && logins.get(launch.url) !== undefined,
      tools: tools
        .filter(isOffered)
        .map(({ fullName, description, readOnly }) => ({ name: fullName, description, readOnly })),
      skippedTools: skippedTools.filter(isOffered),
      prompts: prompts.map((prompt) => ({
        command: prompt.fullName,
        description: prompt.description ?? prompt.title ?? "",
        usage: usageOf(prompt),
      })),
    };
  }

  async function connect(launch: Launch, restart = false): Promise<void> {
    const { server, release } = pool.hold(launch);
    try {
      if (restart) await server.stop();
      await server.start();
    } finally {
      release();
    }
  }

  function startStopped(definitions: Definition[]): void {
    for (const { launch } of definitions) {
      const status = launch && (pool.find(launch)?.state.status ?? "stopped");
      if (launch && status === "stopped") void connect(launch);
    }
  }

  const slashCommands: Feature["slashCommands"] = (folder, { session, start }) => {
    const definitions = session?.settings.bare ? [] : servers.in(folder, session?.id).definitions;
    if (start) startStopped(definitions);
    return definitions
      .flatMap((definition) => describe(definition).prompts)
      .map(({ command: name, description, usage }) => ({
        name,
        kind: "mcp-prompt",
        description,
        takes: usage || undefined,
        prompt: `/${name}`,
      }));
  };

  const methods: MethodHandlers = {
    async "mcp/list"(params, peer) {
      const { definitions, problems, folder } = await servers.at(params, peer);
      if (params.start) startStopped(definitions);
      const skipped = folder.config.warnings.filter((warning) => /mcp/i.test(englishOf(warning)));
      return { servers: definitions.map(describe), problems: [...skipped, ...problems] };
    },

    async "mcp/connect"(params, peer) {
      const definition = await servers.named(params, peer);
      if (definition.launch) await connect(definition.launch, params.restart);
      return describe(definition);
    },

    async "mcp/resources"(params, peer) {
      const { definitions } = await servers.at(params, peer);
      const lists = definitions.map(async ({ config, launch }) => {
        const connection = launch && pool.find(launch)?.live;
        if (!connection?.catalog.hasResources) return [];
        const list = await connection.resources({ cached: true }).catch(() => undefined);
        return (list?.resources ?? []).map(({ uri, name }) => ({
          mention: mentionOf(config.name, uri),
          name,
        }));
      });
      const query = params.query.toLowerCase();
      const found = (await Promise.all(lists))
        .flat()
        .filter(({ mention, name }) => `${mention} ${name}`.toLowerCase().includes(query));
      return { resources: found.slice(0, MAX_COMPLETIONS) };
    },

    "mcp/provide"({ sessionId, servers: provided }) {
      servers.provide(sessionId, provided);
      return {};
    },
  };
  return { methods, slashCommands };
}
