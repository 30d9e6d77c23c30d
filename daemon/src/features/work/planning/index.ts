// The tools with which the model tells the user where it stands.
import Type from "typebox";
import { flag, optional, text } from "#protocol/wire/schema";
import { Blocker, Plan } from "#protocol/wire/shapes";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { type RunningCall, type ToolResult, defineTool } from "../../../tools/tool.ts";
import { TurnEnd } from "../../../turn/turn.ts";
import { proposals } from "./proposals.ts";

const updatePlan = defineTool({
  name: "update_plan",
  description: "Show the user your checklist. Send it whole, with one step in progress.",
  parameters: Plan,
  listed: true,
  intent: ({ plan }) => ({ action: "read", target: `${plan.length} steps` }),
  run({ args: { explanation, plan }, turn }) {
    turn.journal.append("plan.updated", { explanation, plan });
    return Promise.resolve({ output: "Plan updated." });
  },
});

const reportBlocker = defineTool({
  name: "report_blocker",
  description:
    "End the turn because you cannot go on: missing access or information, say. A last resort.",
  parameters: Blocker,
  listed: true,
  intent: ({ summary }) => ({ action: "read", target: summary }),
  run({ args: { kind, summary, evidence, question } }) {
    const message = question ? `${summary} ${question}` : summary;
    throw new TurnEnd({
      status: "blocked",
      message,
      blocker: { kind, summary, evidence, question },
    });
  },
});

const Option = Type.Object({ label: text(), description: text(), preview: optional(text()) });
const Questions = Type.Object({
  questions: Type.Array(
    Type.Object({
      header: text(),
      question: text(),
      options: Type.Array(Option, { minItems: 2, maxItems: 4 }),
      multiSelect: optional(flag()),
    }),
    { minItems: 1, maxItems: 4 },
  ),
});

async function askUser({
  id,
  args: { questions },
  turn,
}: RunningCall<Type.Static<typeof Questions>>): Promise<ToolResult> {
  const answers = await turn.ask(id, questions);
  if (!answers) return { output: "The user dismissed the questions. Use your own judgement." };
  const lines = questions.map(
    ({ question }, index) =>
      `${question}\n> ${[answers[index] ?? "(no answer)"].flat().join(", ")}`,
  );
  return { output: lines.join("\n") };
}

const askUserQuestion = defineTool({
  name: "ask_user_question",
  description:
    "Ask the user to make a choice that is theirs. They may also answer in their own words.",
  parameters: Questions,
  listed: true,
  intent: ({ questions }) => ({
    action: "read",
    target: questions.map(({ header }) => header).join(", "),
  }),
  run: askUser,
  resume: askUser,
});

export const planning = (sessions: Sessions): Feature => ({
  ...proposals(sessions),
  tools: () => [updatePlan, askUserQuestion, reportBlocker],
});
