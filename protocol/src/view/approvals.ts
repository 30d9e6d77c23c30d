// How every client words an approval and the ways to allow it.
import type { Params } from "../wire/methods/index.ts";
import type { Approval, ApprovalScope } from "../wire/shapes.ts";

export type Verdict = Pick<Params<"approval/respond">, "decision" | "scope" | "note">;

export interface ApprovalChoice {
  id: ApprovalScope | "deny";
  label: string;
  /** Picks it at a prompt. A client with little room leaves out the choices that have none. */
  key?: string;
  verdict: Verdict;
}

/** One line that is enough to approve by. The model's text comes last, so it cannot pose as the rest. */
export function approvalSummary({ tool, target, hosts, leavesSandbox }: Approval): string {
  const reach = hosts ? `, reaching ${hosts.join(", ")}` : "";
  return `${tool}${leavesSandbox ? ", all outside the sandbox" : reach}: ${target}`;
}

/** What the scopes `tool` and `always` keep. */
function keptBy({ tool, hosts, leavesSandbox, onlyAbout }: Approval, toolName: string) {
  const named = hosts?.length === 1 ? hosts[0] : "these hosts";
  if (onlyAbout === "hosts") {
    return {
      tool: `Let commands reach ${named} for the session`,
      always: `Always let commands reach ${named}, in this project`,
    };
  }
  if (hosts) {
    return {
      tool: `Allow ${toolName} and ${named} for the session`,
      always: `Always allow this command and ${named}, in this project`,
    };
  }
  if (leavesSandbox) {
    return {
      tool: `Allow ${toolName} for the session, and only this command outside`,
      always: "Always allow this exact command outside the sandbox, in this project",
    };
  }
  return {
    tool: `Allow ${toolName} for the session`,
    always: tool.startsWith("mcp__")
      ? "Always allow this tool, as a rule for this project"
      : "Always allow, as a rule for this project",
  };
}

/** The ways to allow that differ for this approval, narrowest first, and then the refusal. */
export function choicesFor(approval: Approval, toolName = approval.tool): ApprovalChoice[] {
  const allow = (scope: ApprovalScope, label: string, key?: string): ApprovalChoice => ({
    id: scope,
    label,
    key,
    verdict: { decision: "allow", scope },
  });
  const kept = keptBy(approval, toolName);
  return [
    ...(approval.onlyAbout === "tool"
      ? [allow("once", kept.tool, "y")]
      : [
          allow("once", "Allow once", "y"),
          allow("call", "Allow this exact call for the session"),
          allow("tool", kept.tool, "s"),
        ]),
    allow("always", kept.always, "a"),
    ...(approval.tool.startsWith("mcp__")
      ? [allow("server", "Always allow every tool of this server, for this project", "w")]
      : []),
    { id: "deny", label: "Deny", key: "n", verdict: { decision: "deny" } },
  ];
}
