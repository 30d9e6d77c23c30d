// How every client words an approval and the ways to allow it.
import type { Approval, ApprovalScope } from "../wire/shapes.ts";

export interface ApprovalChoice {
  scope: ApprovalScope;
  label: string;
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

/** The scopes that differ for this approval, narrowest first. */
export function approvalChoices(approval: Approval, toolName = approval.tool): ApprovalChoice[] {
  const kept = keptBy(approval, toolName);
  const choices: ApprovalChoice[] =
    approval.onlyAbout === "tool"
      ? [{ scope: "once", label: kept.tool }]
      : [
          { scope: "once", label: "Allow once" },
          { scope: "call", label: "Allow this exact call for the session" },
          { scope: "tool", label: kept.tool },
        ];
  choices.push({ scope: "always", label: kept.always });
  if (approval.tool.startsWith("mcp__"))
    choices.push({
      scope: "server",
      label: "Always allow every tool of this server, for this project",
    });
  return choices;
}
