// The policy: a pure function from what a call would do to what happens to it.
import type { Mode, Wording } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { distinct, englishOf, joined, phraseFrom } from "../base/phrases.ts";
import {
  type Concern,
  type Finding,
  type Request,
  forbidden,
  isParticular,
  pathConcern,
  pathRestrictions,
  readSecrets,
  ruleFinding,
} from "./findings.ts";
import { isScratch } from "./places.ts";
import { type Rule, coversTool, matchesPath, matchesText } from "./rules.ts";
import { ShellCall } from "./shell/judge.ts";

export type Decision =
  | { verdict: "deny"; reason: string }
  | { verdict: "allow"; leavesSandbox: boolean }
  | {
      verdict: "ask";
      reason: string;
      wording?: Wording;
      concerns: Concern[];
      leavesSandbox: boolean;
    };

export const modesByPower: Mode[] = ["plan", "suggest", "auto-edit", "full-auto"];

const notInPlan = (reason = "") =>
  forbidden(
    `Plan mode is read-only, so this was not done. ${reason && `${reason} `}Put it in your plan instead.`,
  );

export function decide(request: Request): Decision {
  const { intent, script, mode, granted } = request;
  const shell = intent.command && script && new ShellCall(request, intent.command, script);
  let findings = shell ? shell.findings() : [...restrictions(request), ...modeFindings(request)];
  if (shell && mode === "plan") {
    findings = findings.map((finding) =>
      finding.kind === "forbidden" ? finding : notInPlan(englishOf(finding.reason)),
    );
  }
  const refusal = findings.find((finding) => finding.kind === "forbidden");
  if (refusal) return { verdict: "deny", reason: refusal.reason };

  const concerns = findings.filter((finding) => finding.kind !== "forbidden");
  const isSettled = (concern: Concern) =>
    concern.kind === "escalation"
      ? granted.outside
      : granted.call || (!isParticular(concern) && granted.kinds.has(concern.kind));
  const leaver = shell?.wouldLeave() ? shell : undefined;
  if (concerns.every(isSettled)) {
    const leavesSandbox = leaver !== undefined && (granted.outside || leaver.isVouchedFor());
    return { verdict: "allow", leavesSandbox };
  }
  const [scratch] = request.places.scratch;
  if (scratch && mode === "auto-edit" && concerns.some(({ kind }) => kind === "outside"))
    concerns.push({ kind: "outside", reason: approvalMessages.scratchFolder({ scratch }) });
  // In a worker, the request's messages are copies that have lost their class.
  const reasons = distinct(
    concerns.map(({ reason }) =>
      typeof reason === "string" ? reason : phraseFrom(reason.text, reason.wording),
    ),
  );
  if (intent.incidental) return { verdict: "deny", reason: englishOf(joined(reasons)) };
  const why = joined([...reasons, leaver?.describeLeaving()]);
  return {
    verdict: "ask",
    reason: englishOf(why),
    wording: typeof why === "string" ? undefined : why.wording,
    concerns,
    leavesSandbox: leaver !== undefined,
  };
}

/** Whether a rule's pattern matches a path, or the target of a call that has none. */
const matches = (rule: Rule, { intent, places }: Request, path: string | undefined) =>
  path === undefined ? matchesText(rule, intent.target) : matchesPath(rule, path, places);

const subjectsOf = ({ intent }: Request) => (intent.paths?.length ? intent.paths : [undefined]);

function restrictions(request: Request): Finding[] {
  const { intent, rules, tool } = request;
  const own = rules.filter(
    (rule) =>
      rule.decision !== "allow" &&
      [tool, intent.actsAs ?? tool].some((name) => coversTool(rule, name)) &&
      subjectsOf(request).some((path) => matches(rule, request, path)),
  );
  // A failed edit shows the file's text, so a write must pass the rules for reading too.
  const onPaths = (intent.paths ?? []).flatMap((path) => [
    ...pathRestrictions(request, path, "read"),
    ...(intent.action === "write" ? pathRestrictions(request, path, "write") : []),
  ]);
  return [...own.map(ruleFinding), ...onPaths];
}

function modeFindings(request: Request): Finding[] {
  const { intent, mode, rules, tool, places, confinement } = request;
  if (modesByPower.indexOf(intent.childMode ?? mode) > modesByPower.indexOf(mode)) {
    return [forbidden(`A session in ${mode} mode cannot start work in ${intent.childMode} mode.`)];
  }
  if (mode === "full-auto") return [];
  const action = intent.action === "network" && intent.local ? "read" : intent.action;
  const isUnconfined = confinement !== undefined && confinement.level !== "full";
  if (mode === "plan") {
    const isRisky = intent.risk !== undefined && action !== "network";
    const mayChange = action === "write" || action === "shell" || isRisky;
    if (mayChange || (action === "agent" && intent.childMode !== "plan")) return [notInPlan()];
    if (isUnconfined) return [notInPlan(englishOf(confinement.gap))];
  }

  const unallowed = subjectsOf(request).filter(
    (path) =>
      !rules.some(
        (rule) =>
          rule.decision === "allow" && coversTool(rule, tool) && matches(rule, request, path),
      ),
  );
  if (unallowed.length === 0) return [];
  const access = action === "write" ? "write" : "read";
  const concerns = unallowed.flatMap((path) => {
    const concern = path && pathConcern(path, access, places);
    return !concern || (concern.kind === "outside" && isScratch(path, places)) ? [] : concern;
  });
  if (intent.risk) concerns.push({ kind: "risk", reason: intent.risk });
  if (intent.unhinted && mode === "auto-edit")
    concerns.push({ kind: "unhinted", reason: approvalMessages.unhinted() });
  if (intent.unsaved) concerns.push({ kind: "unsaved", reason: intent.unsaved });
  if (isUnconfined) concerns.push({ kind: "sandbox", reason: confinement.gap });
  if (action === "network" && request.sawSecrets) concerns.push(readSecrets());
  if (mode === "suggest" ? action !== "read" : mode === "plan" && action === "network") {
    concerns.push({ kind: "mode", reason: approvalMessages.modeAsks({ mode, action }) });
  }
  return concerns;
}
