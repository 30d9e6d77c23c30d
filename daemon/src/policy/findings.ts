// What the policy is given, and what its parts find.
import type { Mode } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import type { Phrase } from "../base/phrases.ts";
import type { Intent } from "./intent.ts";
import { isProtected } from "./guarded/index.ts";
import { type Places, isHidden, isWithinAny } from "./places.ts";
import { type Access, type Rule, describeRule, matchesPath, restrictionsOn } from "./rules.ts";
import type { Script } from "./shell/script.ts";

/** A reason to ask. Allowing a tool for a session settles only the kinds that the user was shown. */
export interface Concern {
  kind:
    | "mode"
    | "rule"
    | "risk"
    | "unparsed"
    | "outside"
    | "protected"
    | "credentials"
    | "secrets"
    | "sandbox"
    | "unsaved"
    | "unhinted"
    | "hosts"
    | "escalation";
  reason: Phrase;
  /** The hosts that an approval would open. */
  hosts?: string[];
  /** Present if this is all that it is about. */
  removes?: Removal;
}

/** What a delete or a reset would take from under some paths. `unversioned` is untracked or ignored. */
export interface Removal {
  paths: string[];
  takes: "all" | "changes" | "untracked" | "unversioned";
}

export type Finding = Concern | { kind: "forbidden"; reason: string };

/** How well the sandbox can hold a command to the mode. A `partial` one still hides credentials. */
export type Confinement = { level: "full" } | { level: "partial" | "none"; gap: Phrase };

/** How the sandbox's network stands to one command. */
export interface Network {
  isOff: boolean;
  /** Those of its `hosts` that are not listed. A rule or a grant may have approved one. */
  unlisted: { name: string; text: string; isApproved: boolean }[];
  /** Its `curl` and the like are aimed only at hosts that it cannot reach. */
  stopsTransfers: boolean;
}

export interface Request {
  tool: string;
  intent: Intent;
  mode: Mode;
  rules: Rule[];
  places: Places;
  /** For a shell command. Full-auto needs none unless there are rules to match. */
  script?: Script;
  /** For a call that runs a command, outside full-auto. */
  confinement?: Confinement;
  /** For a shell command that has a sandbox. */
  network?: Network;
  /** Undo covers all that the command removes, and none of it is the user's own uncommitted work. */
  removesRecoverable?: boolean;
  /** The session has read a file that holds secrets. */
  sawSecrets: boolean;
  /**
   * What the user has allowed in this session: this very call, this very call outside the sandbox,
   * or these concerns for its tool.
   */
  granted: { call: boolean; outside?: boolean; kinds: ReadonlySet<string> };
}

/** No grant for a tool settles these: each host, and each command that leaves, needs its own approval. */
export const isParticular = ({ kind }: Concern): boolean =>
  kind === "hosts" || kind === "escalation";

export const forbidden = (reason: string): Finding => ({ kind: "forbidden", reason });

export const ruleFinding = (rule: Rule): Finding =>
  rule.decision === "deny"
    ? forbidden(`A deny rule forbids it: ${describeRule(rule)}.`)
    : { kind: "rule", reason: approvalMessages.promptRule({ rule: describeRule(rule) }) };

/** What the deny and prompt rules of the file tools say of a path. */
export const pathRestrictions = (
  { rules, places }: Request,
  path: string,
  access: Access,
): Finding[] =>
  restrictionsOn(rules, access)
    .filter((rule) => matchesPath(rule, path, places))
    .map(ruleFinding);

/** Why touching this path needs approval in every mode but full-auto, if it does. */
export function pathConcern(path: string, access: Access, places: Places): Concern | undefined {
  if (isHidden(path, places)) {
    return { kind: "credentials", reason: approvalMessages.credentials({ path }) };
  }
  if (access === "read") return undefined;
  if (isProtected(path, places)) {
    return { kind: "protected", reason: approvalMessages.protectedPath({ path }) };
  }
  if (isWithinAny(path, places.writable)) return undefined;
  return isWithinAny(path, [places.workspace])
    ? noWorkspace(places)
    : { kind: "outside", reason: approvalMessages.outsideWorkspace({ path }) };
}

export const readSecrets = (): Concern => ({
  kind: "secrets",
  reason: approvalMessages.readSecrets(),
});

export const noWorkspace = ({ workspace }: Places): Concern => ({
  kind: "outside",
  reason: approvalMessages.tooWide({ workspace }),
});
