import type { Decision } from "../../policy/decide.ts";
import type { Request } from "../../policy/findings.ts";
import type { Rule } from "../../policy/rules.ts";

const MAX_QUOTED_PATTERN = 200;

/** What would let an unattended run make this call. `verdictIn` tries the call in another mode. */
export function adviceFor(
  rules: Rule[],
  configPath: string,
  verdictIn: (mode: Request["mode"]) => Decision["verdict"],
): string {
  if (verdictIn("full-auto") !== "allow") {
    return "A rule holds in every mode: see `orca rules list`, or run with --detach and answer from `orca inbox`.";
  }
  const flag = verdictIn("auto-edit") === "allow" ? "--mode auto-edit" : "--yolo";
  const [{ tool, pattern = "" } = { tool: "" }] = rules;
  const isQuotable = pattern !== "" && pattern.length <= MAX_QUOTED_PATTERN;
  const fields = `tool = ${JSON.stringify(tool)}, ${isQuotable ? `pattern = ${JSON.stringify(pattern)}, ` : ""}decision = "allow"`;
  const rule = pattern === "" || isQuotable ? `with ${fields}` : `that allows this ${tool} call`;
  return `To allow it, run with ${flag}, or add to ${configPath} a [[permissions.rules]] entry ${rule}.`;
}
