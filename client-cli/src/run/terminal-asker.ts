// Puts a headless run's approvals and questions to the person at its terminal.
import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Answers,
  type Approval,
  Asker,
  type Client,
  type QuestionSet,
  type Verdict,
  answerTo,
  choicesFor,
  messageOf,
} from "#protocol";
import { texts } from "#protocol/messages/cli/asks";
import { describeApproval, describeQuestion } from "../asks.ts";
import { note, warn } from "../output.ts";

/** Lines that were typed before the question appeared are no answer to it. */
const TYPE_AHEAD_MS = 150;

type ReadLine = (prompt: string) => Promise<string>;

async function decide(approval: Approval, readLine: ReadLine): Promise<Verdict> {
  const choices = choicesFor(approval).filter(({ id, key }) => key && id !== "deny");
  note(`\n${describeApproval(approval)}`);
  for (const { key, label } of choices) note(`  ${key}  ${label}`);
  const typed = await readLine(
    `${texts.allow({ keys: choices.map(({ key }) => key).join("/") })} `,
  );
  const picked = choices.find(({ key }) => key === typed.toLowerCase().replace(/^yes$/, "y"));
  return picked?.verdict ?? { decision: "deny", note: /^(no?)?$/i.test(typed) ? undefined : typed };
}

async function answer({ questions }: QuestionSet, readLine: ReadLine): Promise<Answers> {
  const answers: Answers = [];
  for (const question of questions) {
    note(`\n${describeQuestion(question)}`);
    const prompt = question.multiSelect ? texts.pickSeveral() : texts.pickOne();
    const typed = await readLine(`${prompt} `);
    answers.push(answerTo(question, typed));
  }
  return answers;
}

async function lineReader(signal: AbortSignal): Promise<ReadLine> {
  // The terminal stays in its line mode, so Ctrl+C is still a signal.
  const { stdin: input, stderr: output } = process;
  const lines = createInterface({ input, output, terminal: false, signal });
  let hasEnded = input.readableEnded;
  const ended = new Promise<string>((resolve) => lines.once("close", () => resolve(""))).finally(
    () => (hasEnded = true),
  );
  await sleep(TYPE_AHEAD_MS, undefined, { signal });
  return async (prompt) => {
    const typed = hasEnded ? "" : await Promise.race([lines.question(prompt), ended]);
    if (hasEnded) note("");
    signal.throwIfAborted();
    return typed.trim();
  };
}

export const terminalAsker = (client: Client): Asker =>
  new Asker(client, {
    limit: 1,
    decide: async (approval, signal) => decide(approval, await lineReader(signal)),
    answer: async (set, signal) => answer(set, await lineReader(signal)),
    onError: (error) => warn(messageOf(error)),
  });
