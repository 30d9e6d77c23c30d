import type { Mode } from "#protocol";
import { type Site, isHidden, placesOf } from "./places.ts";
import { coversTool, matchesPath, restrictionsOn, rulesOf } from "./rules.ts";

/**
 * Says whether a search may show a real, absolute path or its contents. What a read would have to
 * ask for is left out, unless the search was aimed at it and so has been approved.
 *
 * @param search The tool's name, the mode that admitted the call, and the paths of its intent.
 */
export function visibilityFor(
  site: Site,
  search: { tool: string; mode: Mode; roots: string[] },
): (path: string) => boolean {
  const places = placesOf(site);
  const rules = rulesOf(site);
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

export const isRestrictedByRule = (site: Site, path: string): boolean =>
  rulesOf(site).some(
    (rule) =>
      rule.decision !== "allow" &&
      coversTool(rule, "read_file") &&
      matchesPath(rule, path, placesOf(site)),
  );

/** Whether `read_file` would be given a real, absolute path in every mode, without a question. */
export const mayReadUnasked = (site: Site, path: string): boolean =>
  !isRestrictedByRule(site, path) && !isHidden(path, placesOf(site));
