import type { Mode } from "#protocol";
import { type WorkspaceSetup, isHidden, placesOf } from "./places.ts";
import { coversTool, matchesPath, restrictionsOn, rulesOf } from "./rules.ts";

/**
 * Says whether a search may show a real, absolute path or its contents. What a read would have to
 * ask for is left out, unless the search was aimed at it and so has been approved.
 *
 * @param search The tool's name, the mode that admitted the call, and the paths of its intent.
 */
export function visibilityFor(
  setup: WorkspaceSetup,
  search: { tool: string; mode: Mode; roots: string[] },
): (path: string) => boolean {
  const places = placesOf(setup);
  const rules = rulesOf(setup);
  const own = rules.filter((rule) => rule.decision !== "allow" && coversTool(rule, search.tool));
  const barring = [...restrictionsOn(rules, "read"), ...own].filter(
    (rule) =>
      rule.decision === "deny" || !search.roots.some((root) => matchesPath(rule, root, places)),
  );
  const showsStores =
    search.mode === "full-auto" || search.roots.every((root) => isHidden(root, places));
  return (path) =>
    (showsStores || !isHidden(path, places)) &&
    !barring.some((rule) => matchesPath(rule, path, places));
}

export const isRestrictedByRule = (setup: WorkspaceSetup, path: string): boolean =>
  rulesOf(setup).some(
    (rule) =>
      rule.decision !== "allow" &&
      coversTool(rule, "read_file") &&
      matchesPath(rule, path, placesOf(setup)),
  );

/** Whether `read_file` would be given a real, absolute path in every mode, without a question. */
export const mayReadUnasked = (setup: WorkspaceSetup, path: string): boolean =>
  !isRestrictedByRule(setup, path) && !isHidden(path, placesOf(setup));
