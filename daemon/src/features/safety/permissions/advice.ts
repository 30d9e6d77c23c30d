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
): Promise<string> {
  if ((await verdictIn("full-auto")) !== "allow") {
    return "A rule holds in every mode: see `orca rules list`, or run with --detach and answer from `orca inbox`.";
  }
  const flag = (await verdictIn("auto-edit")) === "allow" ? "--mode auto-edit" : "--yolo";
  const isQuotable =
    rules.length <= MAX_QUOTED_RULES &&
    rules.every(({ pattern = "" }) => pattern.length <= MAX_QUOTED_PATTERN);
  const entries = isQuotable
    ? rules.map((rule) => `with ${fieldsOf(rule)}`).join("; and an entry ")
    : `that allows this ${rules[0]?.tool} call${rules[0]?.escalate ? ", with escalate = true" : ""}`;
  const additions = [
    hosts.length > 0 && `the setting sandbox.hosts = ${JSON.stringify(hosts)}`,
    rules.length > 0 && `a [[permissions.rules]] entry ${entries}`,
  ].filter(Boolean);
  return `To allow it, run with ${flag}, or add to ${configPath} ${additions.join(", and ")}.`;
}
