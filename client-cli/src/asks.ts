// Approvals and questions as plain text, and typed words as answers.
import { type Answers, type Approval, type Question, withVisibleControls } from "#protocol";

export const describeApproval = ({ tool, target, description, preview }: Approval): string =>
  withVisibleControls(`Approval needed for ${tool}: ${description}\n${preview || target}`);

export const describeQuestion = ({ question, options }: Question): string =>
  [
    question,
    ...options.map(({ label, description }, index) => `  ${index + 1}. ${label}: ${description}`),
  ].join("\n");

/** Option numbers become their labels, unless they are labels. Anything else is the user's own words. */
export function answerTo({ options, multiSelect }: Question, typed: string): Answers[number] {
  const isLabel = options.some(({ label }) => label === typed);
  const picks = !isLabel && /^\d+([\s,]+\d+)*$/.test(typed) ? typed.split(/[\s,]+/) : [];
  const labels = picks.flatMap((pick) => options[Number(pick) - 1]?.label ?? []);
  const [first] = labels;
  if (first === undefined || labels.length < picks.length) return typed;
  if (multiSelect) return labels;
  return labels.length === 1 ? first : typed;
}
