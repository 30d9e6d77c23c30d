// How every client words an approval and the ways to allow it.
import { texts } from "../messages/common/approvals.ts";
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
  if (leavesSandbox) return texts.summaryOutside({ tool, target });
  return hosts
    ? texts.summaryReaching({ tool, target, hosts: hosts.join(", ") })
    : texts.summary({ tool, target });
}

/** What the scopes `tool` and `always` keep. */
function keptBy({ tool, hosts, leavesSandbox, onlyAbout }: Approval, toolName: string) {
  const named = { count: hosts?.length ?? 0, host: hosts?.[0] ?? "" };
  if (onlyAbout === "hosts") {
    return {
      tool: texts.hostsForSession(named),
      always: texts.hostsAlways(named),
    };
  }
  if (hosts) {
    return {
      tool: texts.toolAndHostsForSession({ ...named, tool: toolName }),
      always: texts.commandAndHostsAlways(named),
    };
  }
  if (leavesSandbox) {
    return {
      tool: texts.outsideForSession({ tool: toolName }),
      always: texts.outsideAlways(),
    };
  }
  return {
    tool: texts.toolForSession({ tool: toolName }),
    always: tool.startsWith("mcp__") ? texts.toolAlways() : texts.always(),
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
          allow("once", texts.once(), "y"),
          allow("call", texts.callForSession()),
          allow("tool", kept.tool, "s"),
        ]),
    allow("always", kept.always, "a"),
    ...(approval.tool.startsWith("mcp__") ? [allow("server", texts.serverAlways(), "w")] : []),
    { id: "deny", label: texts.deny(), key: "n", verdict: { decision: "deny" } },
  ];
}
