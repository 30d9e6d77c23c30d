// What the feature's parts share: the pool, the logins, and the way from a request to its servers.
import { type Environment, ErrorCode, type McpServerConfig, OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import type { Children } from "../../../base/children.ts";
import { Logins } from "../../../mcp/logins.ts";
import { Pool } from "../../../mcp/pool.ts";
import type { Folder, Peer } from "../../../session/feature.ts";
import { folderAndSessionFor } from "../../../session/folder.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { type Definition, type PluginServerFile, definitionsOf } from "./definitions.ts";

export interface McpServices {
  home: string;
  version: string;
  children: Children;
  sessions: Sessions;
  pluginFiles: (folder: Folder) => PluginServerFile[];
}

export interface FolderParams {
  cwd: string;
  env?: Environment;
  sessionId?: string;
}

const PROVIDED = "mcpServers";

export class Servers {
  readonly pool: Pool;
  readonly logins: Logins;

  constructor(readonly services: McpServices) {
    const { home, children, version } = services;
    this.logins = new Logins(home);
    this.pool = new Pool({ children, version, logins: this.logins });
  }

  /** Sets those that a session's editor brings. */
  provide(sessionId: string, provided: McpServerConfig[]): void {
    const { sessions } = this.services;
    sessions.setMemo(sessions.get(sessionId), PROVIDED, provided);
  }

  /** A subagent has the servers of the session that the user attends. */
  in(folder: Folder, ownSessionId?: string) {
    const { sessions, pluginFiles } = this.services;
    const root = ownSessionId ? sessions.get(ownSessionId).root : undefined;
    const sessionId = root?.id;
    const provided = ((root && sessions.memoOf(root, PROVIDED)) ?? []) as McpServerConfig[];
    return definitionsOf({ folder, sessionId, provided, pluginFiles: pluginFiles(folder) });
  }

  async at(params: FolderParams, peer: Peer) {
    const { home, sessions } = this.services;
    const { folder, session } = await folderAndSessionFor(home, sessions, params, peer);
    const isOff = session?.state.settings.bare === true;
    return {
      folder,
      ...(isOff ? { definitions: [], problems: [] } : this.in(folder, params.sessionId)),
    };
  }

  async named(params: FolderParams & { name: string }, peer: Peer): Promise<Definition> {
    const { definitions } = await this.at(params, peer);
    const found = definitions.find(({ config }) => config.name === params.name);
    if (found) return found;
    const known = definitions.map(({ config }) => config.name).join(", ");
    throw new OrcaError(
      known
        ? mcpMessages.unknownAmong({ name: params.name, known })
        : mcpMessages.unknown({ name: params.name }),
      ErrorCode.notFound,
    );
  }
}
