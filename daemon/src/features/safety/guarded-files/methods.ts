// Checks the guarded files before a client's request uses them, since a running command may have written one.
import { projectOf, workspaceOf } from "../../../base/repository.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Guards } from "./guards.ts";

/** These run git or load a project's config. */
const reading =
  /^((worktree|changes|config|trust|doctor|mcp|plugins|workflow|subagent)\/|session\/(create|resume|fork)|turn\/(start|continue)|plan\/respond)/;
/** These may write guarded files, as the user asked. */
const writing =
  /^(changes\/(undo|redo|revert)|session\/rewind|worktree\/merge|config\/(set|unset)|mcp\/(add|remove|import)|plugins\/(install|enable|uninstall))$/;

type Handler = (params: { cwd?: string; sessionId?: string }, peer: unknown) => unknown;

export function checkedFirst<Handlers extends object>(
  handlers: Handlers,
  guards: Guards,
  sessions: Sessions,
): Handlers {
  const wrap =
    (name: string, handler: Handler): Handler =>
    (params, peer) => {
      if (guards.open.length === 0) return handler(params, peer);
      const work = async () => handler(params, peer);
      const { sessionId, cwd } = params;
      const folder = writing.test(name) && (sessionId ? sessions.get(sessionId).state.cwd : cwd);
      if (!folder) return guards.check().then(work);
      const workspace = workspaceOf(folder);
      return guards.excusing([workspace, projectOf(workspace)], work, workspace);
    };
  const wrapped = Object.entries(handlers)
    .filter(([name]) => reading.test(name) || writing.test(name))
    .map(([name, handler]) => [name, wrap(name, handler as Handler)]);
  return { ...handlers, ...Object.fromEntries(wrapped) };
}
