// What an approval leaves behind: a grant in the journal, or a rule in the user's config.
import { createHash } from "node:crypto";
import type { Approval, Payload } from "#protocol";
import { englishOf } from "../../../base/phrases.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";
import { type Decision, decide } from "../../../policy/decide.ts";
import { type Concern, type Request, isParticular } from "../../../policy/findings.ts";
import { HOST_RULES } from "../../../policy/hosts.ts";
import { type Rule, exactGlob, exactPattern, serverOf } from "../../../policy/rules.ts";
import type { ToolCall } from "../../../tools/tool.ts";

export type Ask = Decision & { verdict: "ask" };

interface Granted {
  calls: Set<string>;
  callsOutside: Set<string>;
  kindsByTool: Map<string, Set<string>>;
  hosts: string[];
  sawSecrets: boolean;
}

const projection = defineProjection<Granted>({
  initial: () => ({
    calls: new Set(),
    callsOutside: new Set(),
    kindsByTool: new Map(),
    hosts: [],
    sawSecrets: false,
  }),
  apply(granted, { type, payload }) {
    if (type === "secrets.read") granted.sawSecrets = true;
    if (type !== "permission.granted") return;
    const { tool, call, leavesSandbox, kinds = [], hosts = [] } = payload;
    if (call) granted.calls.add(call);
    if (call && leavesSandbox) granted.callsOutside.add(call);
    granted.kindsByTool.set(tool, new Set([...(granted.kindsByTool.get(tool) ?? []), ...kinds]));
    granted.hosts.push(...hosts);
  },
});

/** Real paths and targets are part of it, so a link or a redirect to elsewhere makes it another call. */
function digestOf({ tool, args, intent }: ToolCall): string {
  const { command, paths } = intent;
  // How long to wait for a command, and the words that argue for it, do not change what it does.
  const essence =
    command && intent.action === "shell" && intent.target === command.script
      ? [
          command.script,
          command.cwd,
          command.escalate !== undefined,
          ...(command.hosts ?? []).toSorted(),
        ]
      : [args, paths, intent.target, intent.risk && englishOf(intent.risk)];
  return createHash("sha256")
    .update(JSON.stringify([tool.name, essence]))
    .digest("hex");
}

export function grantsFor(
  journal: Journal,
  call: ToolCall,
): Pick<Request, "granted" | "sawSecrets"> {
  const { calls, callsOutside, kindsByTool, sawSecrets } = journal.project(projection);
  const kinds = kindsByTool.get(call.tool.name) ?? new Set();
  const digest = calls.size > 0 ? digestOf(call) : "";
  return {
    sawSecrets,
    granted: { call: calls.has(digest), outside: callsOutside.has(digest), kinds },
  };
}

export const grantedHosts = (journal: Journal): string[] => journal.project(projection).hosts;

/** What an approval is about, beyond its call. Clients word their choices by it. */
export function approvalFieldsOf({
  concerns,
  leavesSandbox,
}: Ask): Pick<Approval, "hosts" | "leavesSandbox" | "onlyAbout"> {
  const hosts = concerns.flatMap((concern) => concern.hosts ?? []);
  const areAll = (wanted: Concern["kind"]) => concerns.every(({ kind }) => kind === wanted);
  return {
    ...(hosts.length > 0 && { hosts }),
    ...(leavesSandbox && { leavesSandbox }),
    ...(areAll("hosts") && { onlyAbout: "hosts" }),
    ...(areAll("unhinted") && { onlyAbout: "tool" }),
  };
}

export const callGrant = (call: ToolCall, ask: Ask): Payload<"permission.granted"> => ({
  tool: call.tool.name,
  call: digestOf(call),
  leavesSandbox: approvalFieldsOf(ask).leavesSandbox,
});

export function toolGrant(call: ToolCall, ask: Ask): Payload<"permission.granted"> {
  const tool = call.tool.name;
  const { hosts, onlyAbout } = approvalFieldsOf(ask);
  if (onlyAbout === "hosts") return { tool, hosts };
  if (onlyAbout === "tool") return { tool, kinds: ["unhinted"] };
  const kinds = ask.concerns.filter((concern) => !isParticular(concern)).map(({ kind }) => kind);
  // Allowing a tool in a mode where every call asks also approves its first use.
  return { ...callGrant(call, ask), kinds: [...new Set(["mode", "unhinted", ...kinds])], hosts };
}

/** Those of a call's paths that would ask by themselves. */
function pathsThatAsk(request: Request): string[] {
  const { intent } = request;
  return (intent.paths ?? []).filter(
    (path) => decide({ ...request, intent: { ...intent, paths: [path] } }).verdict !== "allow",
  );
}

/** They are for the workspace of the session that the user attends, whose subagents have them too. */
export const rulesOpening = (ask: Ask, folder: string): Rule[] =>
  (approvalFieldsOf(ask).hosts ?? []).map((pattern) => ({
    tool: HOST_RULES,
    pattern,
    folder,
    decision: "allow",
  }));

/** The narrowest rules that allow this call again in its workspace, its hosts aside. */
export function rulesAllowing(
  { tool: { name }, intent, turn }: ToolCall,
  request: Request,
  ask: Ask,
  scope: "always" | "server",
): Rule[] {
  if (approvalFieldsOf(ask).onlyAbout === "hosts") return [];
  const rule = (tool: string, pattern?: string): Rule => ({
    tool,
    ...(pattern !== undefined && { pattern }),
    folder: turn.workspace,
    decision: "allow",
    ...(ask.leavesSandbox && { escalate: true }),
  });
  const server = serverOf(name);
  // An MCP call has no target but its arguments, which seldom come twice.
  if (server) return [rule(scope === "server" ? server : name)];
  if (intent.paths?.length) return pathsThatAsk(request).map((path) => rule(name, exactGlob(path)));
  const isShell = intent.action === "shell" && intent.command;
  return [rule(name, exactPattern(isShell ? isShell.script.trim() : intent.target))];
}
