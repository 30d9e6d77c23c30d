// What an editor shows through the Agent Client Protocol.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.acp", {
  notOpen: "Session {sessionId} is not open. Load it first.",
  skip: "Skip",
  move: "Move {from} to {to}",
  delete: "Delete {path}",
  taskStatus: "status: {status}",
  unsupportedContent: "Orca does not take {type} content in a prompt.",
  turnFailed: "The turn failed.",
  suggest: "Suggest",
  suggestDescription: "Asks before edits and commands",
  autoEdit: "Auto-edit",
  autoEditDescription: "Works in the sandbox; risky commands ask",
  fullAuto: "Full Access",
  fullAutoDescription: "No sandbox, and nothing asks",
  plan: "Plan",
  planDescription: "Only reads, and ends with a plan",
  effort: "Effort",
  lowEffort: "low",
  highEffort: "high",
  maxEffort: "max",
  noOption: 'There is no option "{id}".',
  wasReasoning: "That was the model's reasoning.",
  brokeOff: "That reply broke off, and begins again.",
  cutOff: "That reply was cut off.",
});
