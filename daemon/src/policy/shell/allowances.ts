// What the user's allow rules say of a command: that it may run, or that it may also leave the sandbox.
import type { Request } from "../findings.ts";
import {
  type Access,
  type Rule,
  coversTool,
  exactPattern,
  isAboutAccess,
  matchesPath,
} from "../rules.ts";
import type { Command } from "./script.ts";
import { allowsCommand } from "./spellings.ts";

export interface Allowances {
  /** A rule has the command's very text. */
  exact: boolean;
  /** That, or a rule for any command. */
  whole: boolean;
  part: (part: Command) => boolean;
  path: (path: string, access: Access) => boolean;
}

/** Whether a rule counts for each kind of thing that it may match. */
interface Counts {
  exact(rule: Rule): boolean;
  any(rule: Rule): boolean;
  part(rule: Rule, part: Command): boolean;
  path(rule: Rule): boolean;
}

function allowancesOf({ rules, mode, tool, places }: Request, source: string, counts: Counts) {
  // They lift asks, and so have no bearing on plan mode, which refuses instead.
  const all = rules.filter((rule) => rule.decision === "allow" && mode !== "plan");
  const own = all.filter((rule) => coversTool(rule, tool));
  const exact = own.some((rule) => rule.pattern === exactPattern(source) && counts.exact(rule));
  return {
    exact,
    whole: exact || own.some((rule) => (rule.pattern ?? "*") === "*" && counts.any(rule)),
    part: (part) => own.some((rule) => allowsCommand(rule, part) && counts.part(rule, part)),
    path: (path, access) =>
      all.some(
        (rule) =>
          isAboutAccess(rule, access) && matchesPath(rule, path, places) && counts.path(rule),
      ),
  } satisfies Allowances;
}

const always = () => true;

export const allowedToRun = (request: Request, source: string): Allowances =>
  allowancesOf(request, source, { exact: always, any: always, part: always, path: always });

/** "Always" saves a folder and a pattern with no wildcard. Any other rule is the user's own writing. */
const looksSaved = ({ folder, pattern }: Rule) =>
  folder !== undefined && pattern !== undefined && !pattern.replaceAll(/\\./gs, "").includes("*");

/**
 * `escalate` decides. Without it, a rule that the user wrote counts only for what cannot work in the
 * sandbox, since it would mean nothing otherwise. A saved one never counts for more than its own text.
 */
export const allowedToLeave = (
  request: Request,
  source: string,
  cannotWorkInside: { whole: boolean; part(part: Command): boolean },
): Allowances =>
  allowancesOf(request, source, {
    exact: (rule) => rule.escalate ?? (!looksSaved(rule) && cannotWorkInside.whole),
    any: (rule) => rule.escalate === true,
    part: (rule, part) => !looksSaved(rule) && (rule.escalate ?? cannotWorkInside.part(part)),
    path: (rule) => !looksSaved(rule) && rule.escalate !== false,
  });
