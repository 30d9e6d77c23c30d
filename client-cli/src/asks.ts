// Approvals and questions as plain text.
import { type Approval, type Question, withVisibleControls } from "#protocol";
import { texts } from "#protocol/messages/cli/asks";

export const describeApproval = ({ tool, target, description, preview }: Approval): string =>
  withVisibleControls(`${texts.approvalNeeded({ tool, description })}\n${preview || target}`);

export const describeQuestion = ({ question, options }: Question): string =>
  [
    question,
    ...options.map(({ label, description }, index) => `  ${index + 1}. ${label}: ${description}`),
  ].join("\n");
