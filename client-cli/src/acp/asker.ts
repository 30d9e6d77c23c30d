// Puts a session's approvals and questions to the editor. Another client may answer first.
import type {
  AgentContext,
  ClientCapabilities,
  ElicitationPropertySchema,
  PermissionOption,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import {
  type Answers,
  type Approval,
  type ApprovalScope,
  type Client,
  type Environment,
  ErrorCode,
  type Question,
  type QuestionSet,
  type SessionState,
  approvalChoices,
  codeOf,
  messageOf,
} from "#protocol";
import { warn } from "../output.ts";
import { callToApprove, textContent } from "./calls.ts";

export interface Parties {
  client: Client;
  editor: AgentContext;
  capabilities: ClientCapabilities;
  env: Environment | undefined;
}

type Allowance = PermissionOption & { optionId: ApprovalScope };

/** An editor shows them as a row of buttons, which has no room for `call`. */
const allowances = (approval: Approval): Allowance[] =>
  approvalChoices(approval)
    .filter(({ scope }) => scope !== "call")
    .map(({ scope, label }) => ({
      optionId: scope,
      kind: scope === "once" ? "allow_once" : "allow_always",
      name: label,
    }));

function fieldOf({ header, question, options, multiSelect }: Question): ElicitationPropertySchema {
  const labels = { title: header, description: question };
  const choices = options.map(({ label, description }) => ({
    const: label,
    title: label,
    description,
  }));
  return multiSelect
    ? { type: "array", ...labels, items: { anyOf: choices } }
    : { type: "string", ...labels, oneOf: choices };
}

export class EditorAsker {
  private readonly asking = new Map<string, AbortController>();

  constructor(
    private readonly parties: Parties,
    private readonly sessionId: string,
  ) {}

  update({ approvals, questions, cwd }: SessionState): void {
    const waiting = [...approvals, ...questions];
    for (const [id, settled] of this.asking) {
      if (waiting.some((ask) => ask.id === id)) continue;
      settled.abort();
      this.asking.delete(id);
    }
    for (const ask of waiting.filter(({ id }) => !this.asking.has(id))) {
      const settled = new AbortController();
      this.asking.set(ask.id, settled);
      const { signal } = settled;
      const put = "questions" in ask ? this.inquire(ask, signal) : this.approve(ask, cwd, signal);
      put.catch((error: unknown) => {
        if (!signal.aborted && codeOf(error) !== ErrorCode.notFound) warn(messageOf(error));
      });
    }
  }

  withdrawAll(): void {
    for (const settled of this.asking.values()) settled.abort();
  }

  private async pick(
    toolCall: ToolCallUpdate,
    options: PermissionOption[],
    cancellationSignal: AbortSignal,
  ): Promise<string | undefined> {
    const { outcome } = await this.parties.editor.request(
      "session/request_permission",
      { sessionId: this.sessionId, toolCall, options },
      { cancellationSignal },
    );
    cancellationSignal.throwIfAborted();
    return outcome.outcome === "selected" ? outcome.optionId : undefined;
  }

  private async approve(approval: Approval, cwd: string, signal: AbortSignal): Promise<void> {
    const { client, env } = this.parties;
    const allowing = allowances(approval);
    const picked = await this.pick(
      callToApprove(approval, cwd),
      [...allowing, { optionId: "deny", kind: "reject_once", name: "Deny" }],
      signal,
    );
    const scope = allowing.find(({ optionId }) => optionId === picked)?.optionId;
    await client.persist("approval/respond", {
      sessionId: this.sessionId,
      id: approval.id,
      decision: scope ? "allow" : "deny",
      scope,
      env,
    });
  }

  private async inquire(set: QuestionSet, signal: AbortSignal): Promise<void> {
    const { client, capabilities, env } = this.parties;
    const answers = await (capabilities.elicitation?.form
      ? this.askInForm(set, signal)
      : this.askWithButtons(set, signal));
    await client.persist("question/respond", {
      sessionId: this.sessionId,
      id: set.id,
      answers: answers.some((answer) => answer.length > 0) ? answers : [],
      env,
    });
  }

  private async askInForm(
    { callId, questions }: QuestionSet,
    cancellationSignal: AbortSignal,
  ): Promise<Answers> {
    const fields = questions.map(
      (question, index) => [`q${index + 1}`, fieldOf(question)] as const,
    );
    const reply = await this.parties.editor.request(
      "elicitation/create",
      {
        mode: "form",
        sessionId: this.sessionId,
        toolCallId: callId,
        message: questions.map(({ question }) => question).join("\n"),
        requestedSchema: { type: "object", properties: Object.fromEntries(fields) },
      },
      { cancellationSignal },
    );
    if (reply.action !== "accept") return [];
    // The daemon checks the answers' types.
    const content = (reply.content ?? {}) as Record<string, Answers[number]>;
    return fields.map(([name]) => content[name] ?? "");
  }

  /** Every editor can show a permission request, so its buttons stand in for a form. */
  private async askWithButtons(set: QuestionSet, signal: AbortSignal): Promise<Answers> {
    const answers: Answers = [];
    for (const { question, options } of set.questions) {
      const details = options.map(({ label, description }) => `- ${label}: ${description}`);
      const buttons = options.map(({ label }, index) => ({
        optionId: String(index),
        kind: "allow_once" as const,
        name: label,
      }));
      const picked = await this.pick(
        { toolCallId: set.callId, title: question, content: [textContent(details.join("\n"))] },
        [...buttons, { optionId: "skip", kind: "reject_once", name: "Skip" }],
        signal,
      );
      answers.push(buttons.find(({ optionId }) => optionId === picked)?.name ?? "");
    }
    return answers;
  }
}
