import type { Environment } from "#protocol";
import { workspaceOf } from "../base/repository.ts";
import { loadConfig } from "../config/load.ts";
import type { Folder, Peer } from "./feature.ts";
import { existingFolder } from "./open.ts";
import type { Sessions } from "./sessions.ts";

/** For a method that takes `cwd` and `env`: what a new session of that client would see there. */
export async function folderFor(
  home: string,
  params: { cwd: string; env?: Environment },
  peer: Peer,
): Promise<Folder> {
  const cwd = existingFolder(params.cwd);
  const env = await peer.environment(params.env);
  return { cwd, workspace: workspaceOf(cwd), env, config: loadConfig({ home, cwd, env }) };
}

/** For a method that may also name a session: what that session sees, if it does. */
export async function folderAndSessionFor(
  home: string,
  sessions: Sessions,
  params: { cwd: string; env?: Environment; sessionId?: string },
  peer: Peer,
) {
  const session = params.sessionId === undefined ? undefined : sessions.get(params.sessionId);
  const folder: Folder = session
    ? session.scope(session.env ?? (await peer.environment(params.env)))
    : await folderFor(home, params, peer);
  return { folder, session };
}
