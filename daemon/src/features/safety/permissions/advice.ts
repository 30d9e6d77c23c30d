import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { type Phrase, joined } from "../../../base/phrases.ts";
import type { Decision } from "../../../policy/decide.ts";
import type { Request } from "../../../policy/findings.ts";
import type { Rule } from "../../../policy/rules.ts";

const MAX_QUOTED_PATTERN = 200;
const MAX_QUOTED_RULES = 10;

const fieldsOf = ({ tool, pattern, escalate }: Rule) =>
  [
    `tool = ${JSON.stringify(tool)}`,
    pattern && `pattern = ${JSON.stringify(pattern)}`,
    escalate && "escalate = true",
    'decision = "allow"',
  ]
    .filter(Boolean)
    .join(", ");

/** What would let an unattended run make this call. `verdictIn` tries the call in another mode. */
export async function adviceFor(
  { rules, hosts = [] }: { rules: Rule[]; hosts?: string[] },
  configPath: string,
  verdictIn: (mode: Request["mode"]) => Promise<Decision["verdict"]>,
): Promise<Phrase> {
  if ((await verdictIn("full-auto")) !== "allow") {
    return approvalMessages.ruleAlwaysHolds();
  }
  const flag = (await verdictIn("auto-edit")) === "allow" ? "--mode auto-edit" : "--yolo";
  const isQuotable =
    rules.length <= MAX_QUOTED_RULES &&
    rules.every(({ pattern = "" }) => pattern.length <= MAX_QUOTED_PATTERN);
  const call = { tool: rules[0]?.tool ?? "" };
  const entries = isQuotable
    ? joined(
        rules.map((rule, index) =>
          index === 0
            ? approvalMessages.firstRuleEntry({ fields: fieldsOf(rule) })
            : approvalMessages.furtherRuleEntry({ fields: fieldsOf(rule) }),
        ),
        "clauses",
      )
    : rules[0]?.escalate
      ? approvalMessages.escalatingRuleEntry(call)
      : approvalMessages.ruleEntry(call);
  const additions = joined(
    [
      hosts.length > 0 && approvalMessages.hostsSetting({ hosts: JSON.stringify(hosts) }),
      rules.length > 0 && entries,
    ],
    "commaAnd",
  );
  return approvalMessages.howToAllow({ flag, configPath, additions });
}
