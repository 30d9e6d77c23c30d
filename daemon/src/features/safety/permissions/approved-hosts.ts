// The hosts that the user has let commands reach.
import { HOST_RULES, restrictionsOnHost } from "../../../policy/hosts.ts";
import type { Intent } from "../../../policy/intent.ts";
import type { WorkspaceSetup } from "../../../policy/places.ts";
import { type Rule, rulesOf } from "../../../policy/rules.ts";
import { type Host, parseHost } from "../../../base/hosts.ts";

/** The rules as they stand now, and the hosts that were granted for the session. */
export interface Approvals {
  rules: Rule[];
  granted: string[];
}

const approvalsBySetup = new WeakMap<WorkspaceSetup, () => Approvals>();
const admitted = new WeakMap<Intent, string[]>();

const parsed = (texts: string[] = []) => texts.flatMap((text) => parseHost(text) ?? []);

/** A turn's config is as it stood at the start, so what is approved later comes from here. */
export function followApprovals(setup: WorkspaceSetup, current: () => Approvals): void {
  approvalsBySetup.set(setup, current);
}

/** Lets the one call with this intent reach these hosts. */
export function admitHosts(intent: Intent, hosts: string[]): void {
  admitted.set(intent, hosts);
}

export const configuredHosts = ({ config }: WorkspaceSetup): Host[] =>
  parsed(config.sandbox?.hosts);

/** Those of rules and grants. The strictest rule wins here too. */
export function allowedHosts({ rules, granted }: Approvals): Host[] {
  const saved = rules.flatMap(({ tool, pattern, decision }) =>
    tool === HOST_RULES && decision === "allow" && pattern ? pattern : [],
  );
  return parsed([...saved, ...granted]).filter(
    ({ name }) => restrictionsOnHost(rules, name).length === 0,
  );
}

/** `intent` is that of a call that the policy has passed. */
export function approvedHosts(setup: WorkspaceSetup, intent?: Intent): Host[] {
  const approvals = approvalsBySetup.get(setup)?.() ?? { rules: rulesOf(setup), granted: [] };
  return [
    ...configuredHosts(setup),
    ...allowedHosts(approvals),
    ...parsed(intent && admitted.get(intent)),
  ];
}
