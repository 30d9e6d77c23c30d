// Approvals and questions as plain text.
import { type Approval, type Question, withVisibleControls } from "#protocol";

export const describeApproval = ({ tool, target, description, preview }: Approval): string =>
  withVisibleControls(`Approval needed for ${tool}: ${description}\n${preview || target}`);

export const describeQuestion = ({ question, options }: Question): string =>
  [
    question,
    ...options.map(({ label, description }, index) => `  ${index + 1}. ${label}: ${description}`),
  ].join("\n");
