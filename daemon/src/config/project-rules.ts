// The rules of a project that has not been trusted. Those that deny or ask can only tighten, so they hold.
import { join } from "node:path";
import { configMessages } from "#protocol/messages/daemon/config";
import { type Phrase, phraseOf } from "../base/phrases.ts";
import { isPlainGlob } from "../base/plain-glob.ts";
import { schemaFault } from "../base/validate.ts";
import { dropUnknownKeys } from "./check.ts";
import { PermissionRule } from "./schema.ts";
import { type Table, isTable, readToml } from "./toml.ts";

const rulesIn = ({ permissions }: Table): unknown[] =>
  isTable(permissions) && Array.isArray(permissions.rules) ? permissions.rules : [];

const restricts = (rule: unknown) => !isTable(rule) || rule.decision !== "allow";

const MAX_PATTERN_LENGTH = 200;
const MAX_TOTAL_LENGTH = 4000;

/** Any but a plain glob becomes a regular expression, and a crafted one would stall the daemon. */
const isCheap = ({ tool, pattern = "" }: PermissionRule) =>
  tool === "bash" || (pattern.length <= MAX_PATTERN_LENGTH && isPlainGlob(pattern));

/** Whether a project's config has anything that waits for trust. */
export const needsTrust = (file: Table): boolean =>
  Object.keys(file).some((key) => key !== "permissions") || !rulesIn(file).every(restricts);

/** It never throws: a file that nobody has vouched for must not be able to stop a run. */
export function restrictionsIn(folder: string): { rules: PermissionRule[]; warnings: Phrase[] } {
  const path = join(folder, "config.toml");
  try {
    const file = { permissions: { rules: rulesIn(readToml(path)).filter(restricts) } };
    const warnings = dropUnknownKeys(file);
    const valid = file.permissions.rules.filter(
      (rule): rule is PermissionRule => !schemaFault(PermissionRule, rule),
    );
    const cheap = valid.filter(isCheap);
    let total = 0;
    const rules = cheap.filter(
      ({ tool, pattern }) =>
        tool === "bash" || !pattern || (total += pattern.length) <= MAX_TOTAL_LENGTH,
    );
    if (rules.length < cheap.length) {
      warnings.push(
        configMessages.rulesTooLong({
          count: cheap.length - rules.length,
          limit: MAX_TOTAL_LENGTH,
        }),
      );
    }
    for (const { pattern = "" } of valid.filter((rule) => !isCheap(rule)))
      warnings.push(configMessages.patternTooIntricate({ pattern: pattern.slice(0, 60) }));
    const broken = file.permissions.rules.length - valid.length;
    if (broken > 0) warnings.push(configMessages.rulesInvalid({ count: broken }));
    return {
      rules,
      warnings: warnings.map((warning) =>
        configMessages.inSource({ source: path, fault: warning }),
      ),
    };
  } catch (error) {
    return { rules: [], warnings: [configMessages.rulesSkipped({ cause: phraseOf(error) })] };
  }
}
