// Puts a session's approvals and questions to the editor.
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
  type Client,
  type Environment,
  type Prompter,
  type Question,
  type QuestionSet,
  type SessionState,
  type Verdict,
  choicesFor,
  messageOf,
} from "#protocol";
import { texts } from "#protocol/messages/cli/acp";
import { warn } from "../output.ts";
import { callToApprove, textContent } from "./calls.ts";

export interface Parties {
  client: Client;
  editor: AgentContext;
  capabilities: ClientCapabilities;
  env: Environment | undefined;
}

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

export class EditorPrompter implements Prompter {
  constructor(
    private readonly parties: Parties,
    private readonly sessionId: string,
  ) {}

  async decide(approval: Approval, signal: AbortSignal, { cwd }: SessionState): Promise<Verdict> {
    const choices = choicesFor(approval).filter(({ key }) => key);
    const options = choices.map(({ id, label }): PermissionOption => ({
      optionId: id,
      kind: id === "deny" ? "reject_once" : id === "once" ? "allow_once" : "allow_always",
      name: label,
    }));
    const picked = await this.pick(callToApprove(approval, cwd), options, signal);
    return choices.find(({ id }) => id === picked)?.verdict ?? { decision: "deny" };
  }

  answer(set: QuestionSet, signal: AbortSignal): Promise<Answers> {
    const hasForms = this.parties.capabilities.elicitation?.form;
    return hasForms ? this.askInForm(set, signal) : this.askWithButtons(set, signal);
  }

  onError(error: unknown): void {
    warn(messageOf(error));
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
        [...buttons, { optionId: "skip", kind: "reject_once", name: texts.skip() }],
        signal,
      );
      answers.push(buttons.find(({ optionId }) => optionId === picked)?.name ?? "");
    }
    return answers;
  }
}
