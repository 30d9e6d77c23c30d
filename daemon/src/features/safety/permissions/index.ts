// Puts every call to the policy, asks where it says so, and remembers the answers.
import { type Mode, OrcaError, type Payload } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { englishOf, phraseFrom, phraseOf } from "../../../base/phrases.ts";
import { userConfigPathOf } from "../../../config/load.ts";
import type { Journal } from "../../../journal/journal.ts";
import { decideOffThread } from "../../../policy/decide-off-thread.ts";
import type { Removal, Request } from "../../../policy/findings.ts";
import { HOST_RULES } from "../../../policy/hosts.ts";
import { placesOf } from "../../../policy/places.ts";
import { type Rule, appliesIn } from "../../../policy/rules.ts";
import { transferTargets } from "../../../policy/shell/network.ts";
import { parseScript } from "../../../policy/shell/script.ts";
import type { Host } from "../../../base/hosts.ts";
import type { Feature } from "../../../session/feature.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { adviceFor } from "./advice.ts";
import { type Approvals, admitHosts, followApprovals } from "./approved-hosts.ts";
import {
  type Ask,
  callGrant,
  grantedHosts,
  rulesAllowing,
  rulesOpening,
  grantsFor,
  approvalFieldsOf,
  toolGrant,
} from "./grants.ts";
import { modeNote, tellMode } from "./mode-notes.ts";
import { networkOf, readHosts } from "./named-hosts.ts";
import type { Sandboxes } from "./sandboxes.ts";
import { ruleMethods, saveRules } from "./saved-rules.ts";
import { noteAllowed, refuseUnattended, reportRefusals } from "./unattended.ts";

interface Services {
  home: string;
  /** The journal of the session that the user attends. Its grants hold for its subagents too. */
  rootJournalOf: (sessionId: string) => Journal;
  sandboxes: Sandboxes;
  areRecoverable: (turn: Turn, removals: Removal[]) => Promise<boolean>;
}

export function permissions({ home, rootJournalOf, sandboxes, areRecoverable }: Services) {
  /** The config of a turn that was running by then lacks these. */
  const saved: { rule: Rule; at: number }[] = [];

  function approvalsOf(turn: Turn): Approvals {
    const root = rootJournalOf(turn.sessionId);
    const startedAt = turn.journal.state.turn?.startedAt ?? Infinity;
    const rules = [
      ...(turn.config.permissions?.rules ?? []),
      ...saved.filter(({ at }) => at >= startedAt).map(({ rule }) => rule),
    ].filter(
      (rule) =>
        appliesIn(rule, turn) ||
        (rule.tool === HOST_RULES && appliesIn(rule, turn, root.state.workspace)),
    );
    return { rules, granted: grantedHosts(root) };
  }

  async function requestOf(call: ToolCall, mode: Mode, hosts: Host[]): Promise<Request> {
    const { tool, intent, turn } = call;
    const { command } = intent;
    const approvals = approvalsOf(turn);
    const { rules } = approvals;
    const isGuarded = mode !== "full-auto";
    const needsScript =
      intent.action === "shell" && (isGuarded || rules.some((rule) => rule.decision !== "allow"));
    const script = command && needsScript ? await parseScript(command.script) : undefined;
    const confinement = command && isGuarded ? await sandboxes.confinement(turn, mode) : undefined;
    const grants = grantsFor(rootJournalOf(turn.sessionId), call);
    const targets = script && grants.sawSecrets ? transferTargets(script) : undefined;
    const network =
      script && isGuarded ? await networkOf(turn, approvals, hosts, targets) : undefined;
    return {
      tool: tool.name,
      intent,
      mode,
      rules,
      places: placesOf(turn),
      script,
      confinement,
      network,
      ...grants,
    };
  }

  async function remember(
    call: ToolCall,
    request: Request,
    decision: Ask,
    { scope }: Payload<"approval.resolved">,
  ) {
    const { turn } = call;
    const journal = rootJournalOf(turn.sessionId);
    if (scope !== "always" && scope !== "server") {
      if (scope === "tool" || approvalFieldsOf(decision).onlyAbout === "tool")
        journal.append("permission.granted", toolGrant(call, decision));
      else if (scope === "call") journal.append("permission.granted", callGrant(call, decision));
      return;
    }
    const rules = [
      ...rulesAllowing(call, request, decision, scope),
      ...rulesOpening(decision, journal.state.workspace),
    ];
    try {
      if (decision.concerns.some(({ kind }) => kind === "rule")) {
        throw new OrcaError(approvalMessages.overruled());
      }
      await saveRules(home, rules);
      saved.push(...rules.map((rule) => ({ rule, at: Date.now() })));
    } catch (error) {
      journal.append("permission.granted", callGrant(call, decision));
      turn.warn(approvalMessages.ruleNotSaved({ cause: phraseOf(error) }));
    }
  }

  async function ask(call: ToolCall, request: Request, decision: Ask) {
    const { id: callId, tool, intent, turn } = call;
    const preview = (await tool.preview?.(call)) ?? intent.command?.script ?? intent.target;
    const verdictIn = async (mode: Mode) => (await decideOffThread({ ...request, mode })).verdict;
    const [target, description] = [
      turn.secrets.mask(intent.target),
      turn.secrets.maskPhrase(phraseFrom(decision.reason, decision.wording)),
    ];
    const restrictions = approvalFieldsOf(decision);
    const rules = rulesAllowing(call, request, decision, "always");
    const answer = await turn.requestApproval(
      {
        callId,
        tool: tool.name,
        action: intent.action,
        target,
        description,
        preview,
        ...restrictions,
      },
      await adviceFor({ rules, hosts: restrictions.hosts }, userConfigPathOf(home), verdictIn),
    );
    if (answer.unanswered) {
      const why = decision.concerns.map(({ reason }) => englishOf(reason));
      return refuseUnattended(
        turn,
        turn.secrets.mask([...new Set(why)].join(" ")),
        phraseFrom(answer.unanswered, answer.wordings?.unanswered),
      );
    }
    if (answer.decision === "deny") {
      const output = `The user denied this call. ${answer.reason ? `Their note: ${answer.reason}` : "Do not try it another way."}`;
      return { output, details: { kind: "denied", note: answer.reason } as const };
    }
    if (answer.reason)
      turn.note("approval", `The user allowed ${tool.name}, with this note: ${answer.reason}`);
    await remember(call, request, decision, answer);
    return undefined;
  }

  return {
    methods: ruleMethods(home),

    diagnose: (folder) => sandboxes.check(folder),

    aroundTurn(turn, work) {
      followApprovals(turn, () => approvalsOf(turn));
      return turn.options.unattended ? reportRefusals(turn, work) : work();
    },

    // Begun here, so that trying the sandbox overlaps with the other work before the first request.
    turnStarted: (turn) => void modeNote(turn, sandboxes).catch(() => {}),

    async aroundRequest(turn, route, send) {
      tellMode(turn, await modeNote(turn, sandboxes));
      return send(route);
    },

    async authorise(call) {
      const { mode } = call.turn.journal.state.settings;
      const hosts = readHosts(call.intent.command?.hosts);
      if (mode === "full-auto" && !call.turn.config.permissions?.rules?.length) return undefined;
      const request = await requestOf(call, mode, hosts);
      let decision = await decideOffThread(request);
      const removals =
        decision.verdict === "ask" ? decision.concerns.flatMap(({ removes }) => removes ?? []) : [];
      if (removals.length > 0 && (await areRecoverable(call.turn, removals)))
        decision = await decideOffThread({ ...request, removesRecoverable: true });
      if (decision.verdict === "deny") return decision.reason;
      const refusal = decision.verdict === "ask" ? await ask(call, request, decision) : undefined;
      if (refusal) return refusal;
      noteAllowed(call.turn);
      if (decision.leavesSandbox) sandboxes.release(call.intent);
      const opened = request.network?.unlisted.filter(({ isApproved }) => !isApproved) ?? [];
      admitHosts(
        call.intent,
        opened.map(({ text }) => text),
      );
      return undefined;
    },
  } satisfies Feature;
}
