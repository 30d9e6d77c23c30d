// What an approval leaves behind: a grant in the journal, or a rule in the user's config.
import { createHash } from "node:crypto";
import type { Payload } from "#protocol";
import type { Journal, Projection } from "../../journal/journal.ts";
import { decide } from "../../policy/decide.ts";
import type { Concern, Request } from "../../policy/findings.ts";
import { type Rule, exactGlob, exactPattern, serverOf } from "../../policy/rules.ts";
import type { ToolCall } from "../../tools/tool.ts";

interface Granted {
  calls: Set<string>;
  kindsByTool: Map<string, Set<string>>;
  sawSecrets: boolean;
}

const projection: Projection<Granted> = {
  initial: () => ({ calls: new Set(), kindsByTool: new Map(), sawSecrets: false }),
  apply(granted, { type, payload }) {
    if (type === "secrets.read") granted.sawSecrets = true;
    if (type !== "permission.granted") return;
    const { tool, call, kinds = [] } = payload;
    if (call) granted.calls.add(call);
    granted.kindsByTool.set(tool, new Set([...(granted.kindsByTool.get(tool) ?? []), ...kinds]));
  },
};

/** Real paths and targets are part of it, so a link or a redirect to elsewhere makes it another call. */
function digestOf({ tool, args, intent }: ToolCall): string {
  const { command, paths } = intent;
  // How long to wait for a command, and the words that argue for it, do not change what it does.
  const essence =
    command && intent.action === "shell" && intent.target === command.script
      ? [command.script, command.cwd, command.escalate !== undefined]
      : [args, paths, intent.target, intent.risk];
  return createHash("sha256")
    .update(JSON.stringify([tool.name, essence]))
    .digest("hex");
}

export function standingOf(
  journal: Journal,
  call: ToolCall,
): Pick<Request, "granted" | "sawSecrets"> {
  const { calls, kindsByTool, sawSecrets } = journal.project(projection);
  const kinds = kindsByTool.get(call.tool.name) ?? new Set();
  return { sawSecrets, granted: { call: calls.size > 0 && calls.has(digestOf(call)), kinds } };
}

export const callGrant = (call: ToolCall): Payload<"permission.granted"> => ({
  tool: call.tool.name,
  call: digestOf(call),
});

export const toolGrant = (call: ToolCall, concerns: Concern[]): Payload<"permission.granted"> => ({
  ...callGrant(call),
  kinds: [...new Set(["mode", ...concerns.map(({ kind }) => kind)])],
});

/** Those of a call's paths that would ask by themselves. */
function pathsThatAsk(request: Request): string[] {
  const { intent } = request;
  return (intent.paths ?? []).filter(
    (path) => decide({ ...request, intent: { ...intent, paths: [path] } }).verdict !== "allow",
  );
}

/** The narrowest rules that allow this call again in its workspace. */
export function rulesAllowing(
  { tool: { name }, intent, turn }: ToolCall,
  request: Request,
  scope: "always" | "server",
): Rule[] {
  const rule = (tool: string, pattern?: string): Rule => ({
    tool,
    ...(pattern !== undefined && { pattern }),
    folder: turn.workspace,
    decision: "allow",
  });
  const server = serverOf(name);
  // An MCP call has no target but its arguments, which seldom come twice.
  if (server) return [rule(scope === "server" ? server : name)];
  if (intent.paths?.length) return pathsThatAsk(request).map((path) => rule(name, exactGlob(path)));
  const isShell = intent.action === "shell" && intent.command;
  return [rule(name, exactPattern(isShell ? isShell.script.trim() : intent.target))];
}
