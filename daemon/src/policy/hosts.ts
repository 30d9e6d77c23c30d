// The policy for the hosts that a command names.
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { type Finding, type Request, forbidden, readSecrets, ruleFinding } from "./findings.ts";
import { type Rule, coversTool, describeRule, matchesWildcards } from "./rules.ts";

/** The `tool` of a rule whose pattern is a host for commands. */
export const HOST_RULES = "network";

const urlTools = ["web_fetch", "browser"];

/** The host in a pattern for URLs or hosts. A rule for a whole web tool names none. */
function hostPatternOf(rule: Rule): string | undefined {
  const [, name = ""] = /^(?:[^/]*:\/\/)?(\[[^\]]*|[^/:]*)/.exec(rule.pattern ?? "*") ?? [];
  const isNamed = /[^*.]/.test(name) && !/^https?\*?$/.test(name);
  const counts =
    rule.tool === HOST_RULES || (isNamed && urlTools.some((tool) => coversTool(rule, tool)));
  return counts ? name.replace("[", "").toLowerCase() : undefined;
}

/** The deny and prompt rules that name this host, or for `*.example.com`, any host under it. */
export const restrictionsOnHost = (rules: Rule[], name: string): Rule[] =>
  rules.filter((rule) => {
    const pattern = rule.decision === "allow" ? undefined : hostPatternOf(rule);
    if (pattern === undefined) return false;
    const isUnder = name.startsWith("*.") && matchesWildcards(name, pattern.replace(/\*+$/, ""));
    return isUnder || matchesWildcards(pattern, name);
  });

/** `staysInside` is false for a command that would reach any host anyway. */
export function hostFindings(request: Request, staysInside: boolean): Finding[] {
  const { intent, mode, rules, network, sawSecrets } = request;
  if (mode === "plan" && intent.command?.hosts?.length)
    return [{ kind: "mode", reason: approvalMessages.offline() }];
  if (mode === "full-auto" || !network) return [];

  const restrictions = network.unlisted.flatMap(({ name, text }) =>
    restrictionsOnHost(rules, name).map((rule) =>
      rule.decision === "deny"
        ? forbidden(
            `A deny rule names the host ${text}: ${describeRule(rule)}. Only the user can open it to commands, in sandbox.hosts.`,
          )
        : ruleFinding(rule),
    ),
  );
  const hosts = network.unlisted.filter(({ isApproved }) => !isApproved).map(({ text }) => text);
  if (!staysInside || hosts.length === 0) return restrictions;
  if (network.isOff) {
    return [
      forbidden(
        `The user has cut commands off from the network (sandbox.network = false), so none can reach ${hosts.join(", ")}. Go on without it, or tell them.`,
      ),
    ];
  }
  const reason = approvalMessages.reachesHosts({ hosts: hosts.join(", ") });
  return [
    ...restrictions,
    { kind: "hosts", reason, hosts },
    ...(sawSecrets ? [{ ...readSecrets(), kind: "hosts" as const }] : []),
  ];
}
