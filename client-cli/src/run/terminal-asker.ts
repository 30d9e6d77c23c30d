// Puts a headless run's approvals and questions to the person at its terminal.
import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Answers,
  type Approval,
  type ApprovalScope,
  type Client,
  ErrorCode,
  type QuestionSet,
  type SessionState,
  approvalChoices,
  codeOf,
  messageOf,
} from "#protocol";
import { answerTo, describeApproval, describeQuestion } from "../asks.ts";
import { note, warn } from "../output.ts";

/** Lines that were typed before the question appeared are no answer to it. */
const TYPE_AHEAD_MS = 150;

const keys: Partial<Record<ApprovalScope, string>> = {
  once: "y",
  tool: "s",
  always: "a",
  server: "w",
};

type ReadLine = (prompt: string) => Promise<string>;

async function decide(approval: Approval, readLine: ReadLine) {
  const choices = approvalChoices(approval).flatMap((choice) => {
    const key = keys[choice.scope];
    return key ? { ...choice, key } : [];
  });
  note(`\n${describeApproval(approval)}`);
  for (const { key, label } of choices) note(`  ${key}  ${label}`);
  const typed = await readLine(
    `Allow? [${choices.map(({ key }) => key).join("/")}/N], or say what to do instead: `,
  );
  const scope = choices.find(({ key }) => key === typed.toLowerCase().replace(/^yes$/, "y"))?.scope;
  if (scope) return { decision: "allow", scope } as const;
  return { decision: "deny", note: /^(no?)?$/i.test(typed) ? undefined : typed } as const;
}

async function answer({ questions }: QuestionSet, readLine: ReadLine): Promise<Answers> {
  const answers: Answers = [];
  for (const question of questions) {
    note(`\n${describeQuestion(question)}`);
    const typed = await readLine(
      `${question.multiSelect ? "Numbers" : "A number"}, your own words, or Enter to skip: `,
    );
    answers.push(answerTo(question, typed));
  }
  return answers.every((each) => each === "") ? [] : answers;
}

export class TerminalAsker {
  private current: { id: string; settled: AbortController } | undefined;

  constructor(private readonly client: Client) {}

  /** Asks about the first thing that waits, and stops asking once any client has answered. */
  update({ id: sessionId, approvals, questions }: SessionState): void {
    const waiting = [...approvals, ...questions];
    if (waiting.some(({ id }) => id === this.current?.id)) return;
    this.current?.settled.abort();
    const [ask] = waiting;
    this.current = ask && { id: ask.id, settled: new AbortController() };
    if (!ask || !this.current) return;
    const { signal } = this.current.settled;
    this.put(sessionId, ask, signal).catch((error: unknown) => {
      if (!signal.aborted && codeOf(error) !== ErrorCode.notFound) warn(messageOf(error));
    });
  }

  private async put(
    sessionId: string,
    ask: Approval | QuestionSet,
    signal: AbortSignal,
  ): Promise<void> {
    // The terminal stays in its line mode, so Ctrl+C is still a signal.
    const lines = createInterface({
      input: process.stdin,
      output: process.stderr,
      terminal: false,
      signal,
    });
    let hasEnded = process.stdin.readableEnded;
    const ended = new Promise<string>((resolve) => lines.once("close", () => resolve(""))).finally(
      () => (hasEnded = true),
    );
    const readLine: ReadLine = async (prompt) => {
      const typed = hasEnded ? "" : await Promise.race([lines.question(prompt), ended]);
      if (hasEnded) note("");
      signal.throwIfAborted();
      return typed.trim();
    };
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
    const { id } = ask;
    await ("questions" in ask
      ? this.client.persist("question/respond", {
          sessionId,
          id,
          answers: await answer(ask, readLine),
        })
      : this.client.persist("approval/respond", {
          sessionId,
          id,
          ...(await decide(ask, readLine)),
        }));
  }
}
