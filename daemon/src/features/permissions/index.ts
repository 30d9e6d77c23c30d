// Puts every call to the policy, asks where it says so, and remembers the answers.
import { type Mode, type Payload, messageOf } from "#protocol";
import { userConfigPathOf } from "../../config/load.ts";
import type { Journal } from "../../journal/journal.ts";
import { type Decision, decide } from "../../policy/decide.ts";
import type { Concern, Removal, Request } from "../../policy/findings.ts";
import { placesOf } from "../../policy/places.ts";
import { type Rule, rulesOf } from "../../policy/rules.ts";
import { parseScript } from "../../policy/shell/script.ts";
import type { Feature } from "../../session/feature.ts";
import type { ToolCall } from "../../tools/tool.ts";
import type { Turn } from "../../turn/turn.ts";
import { adviceFor } from "./advice.ts";
import { callGrant, rulesAllowing, standingOf, toolGrant } from "./grants.ts";
import { modeNote, tellMode } from "./mode-notes.ts";
import type { Sandboxes } from "./sandboxes.ts";
import { ruleMethods, saveRules } from "./saved-rules.ts";
import { noteAllowed, refuseUnattended, reportRefusals } from "./unattended.ts";

interface Services {
  home: string;
  /** The journal of the session that the user attends. Its grants hold for its subagents too. */
  rootJournalOf: (sessionId: string) => Journal;
  sandboxes: Sandboxes;
  areExpendable: (turn: Turn, removals: Removal[]) => Promise<boolean>;
}

export function permissions({ home, rootJournalOf, sandboxes, areExpendable }: Services) {
  /** A turn's config was read before these were saved. */
  const savedDuring = new WeakMap<Turn, Rule[]>();

  async function requestOf(call: ToolCall, mode: Mode): Promise<Request> {
    const { tool, intent, turn } = call;
    const { command } = intent;
    const rules = [...rulesOf(turn), ...(savedDuring.get(turn) ?? [])];
    const isGuarded = mode !== "full-auto";
    const needsScript =
      intent.action === "shell" && (isGuarded || rules.some((rule) => rule.decision !== "allow"));
    const script = command && needsScript ? await parseScript(command.script) : undefined;
    const confinement = command && isGuarded ? await sandboxes.confinement(turn, mode) : undefined;
    const standing = standingOf(rootJournalOf(turn.sessionId), call);
    return {
      tool: tool.name,
      intent,
      mode,
      rules,
      places: placesOf(turn),
      script,
      confinement,
      ...standing,
    };
  }

  async function remember(
    call: ToolCall,
    request: Request,
    concerns: Concern[],
    { scope }: Payload<"approval.resolved">,
  ) {
    const { turn } = call;
    const journal = rootJournalOf(turn.sessionId);
    if (scope === "call") journal.append("permission.granted", callGrant(call));
    if (scope === "tool") journal.append("permission.granted", toolGrant(call, concerns));
    if (scope !== "always" && scope !== "server") return;
    const rules = rulesAllowing(call, request, scope);
    try {
      if (concerns.some(({ kind }) => kind === "rule")) {
        throw new Error("a prompt rule would overrule it. See `orca rules list`.");
      }
      await saveRules(home, rules);
      savedDuring.set(turn, [...(savedDuring.get(turn) ?? []), ...rules]);
    } catch (error) {
      journal.append("permission.granted", callGrant(call));
      turn.warn(`The call is allowed for this session, but no rule was saved: ${messageOf(error)}`);
    }
  }

  async function ask(call: ToolCall, request: Request, decision: Decision & { verdict: "ask" }) {
    const { id: callId, tool, intent, turn } = call;
    const preview = (await tool.preview?.(call)) ?? intent.command?.script ?? intent.target;
    const verdictIn = (mode: Mode) => decide({ ...request, mode }).verdict;
    const [target, description] = [
      turn.secrets.mask(intent.target),
      turn.secrets.mask(decision.reason),
    ];
    const answer = await turn.requestApproval(
      { callId, tool: tool.name, action: intent.action, target, description, preview },
      adviceFor(rulesAllowing(call, request, "always"), userConfigPathOf(home), verdictIn),
    );
    if (answer.unanswered) {
      const why = decision.concerns.map(({ reason }) => reason);
      return refuseUnattended(
        turn,
        turn.secrets.mask([...new Set(why)].join(" ")),
        answer.unanswered,
      );
    }
    if (answer.decision === "deny") {
      return `The user denied this call. ${answer.reason ? `Their note: ${answer.reason}` : "Do not try it another way."}`;
    }
    if (answer.reason)
      turn.note("approval", `The user allowed ${tool.name}, with this note: ${answer.reason}`);
    await remember(call, request, decision.concerns, answer);
    return undefined;
  }

  return {
    methods: ruleMethods(home),

    diagnose: (folder) => sandboxes.check(folder),

    aroundTurn: (turn, work) => (turn.options.unattended ? reportRefusals(turn, work) : work()),

    // Begun here, so that trying the sandbox overlaps with the other work before the first request.
    turnStarted: (turn) => void modeNote(turn, sandboxes).catch(() => {}),

    async aroundRequest(turn, route, send) {
      tellMode(turn, await modeNote(turn, sandboxes));
      return send(route);
    },

    async authorise(call) {
      const { mode } = call.turn.journal.state.settings;
      if (mode === "full-auto" && !call.turn.config.permissions?.rules?.length) return undefined;
      const request = await requestOf(call, mode);
      let decision = decide(request);
      const removals =
        decision.verdict === "ask" ? decision.concerns.flatMap(({ removes }) => removes ?? []) : [];
      if (removals.length > 0 && (await areExpendable(call.turn, removals)))
        decision = decide({ ...request, removesExpendable: true });
      if (decision.verdict === "deny") return decision.reason;
      const refusal = decision.verdict === "ask" ? await ask(call, request, decision) : undefined;
      if (!refusal) noteAllowed(call.turn);
      if (!refusal && decision.leavesSandbox) sandboxes.release(call.intent);
      return refusal;
    },
  } satisfies Feature;
}
