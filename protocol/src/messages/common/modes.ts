// Choosing what may run without asking. The modes' names are typed, and stay as they are.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.modes", {
  suggest: "Asks before edits and commands",
  autoEdit: "Edits and runs commands in the sandbox; risky ones ask",
  fullAuto: "Full Access: no sandbox, and nothing asks",
  plan: "Only reads, and ends with a plan to approve",
  fullAccessTitle: "Turn on Full Access?",
  fullAccessWarning:
    "In full-auto, commands run without the sandbox and nothing asks first. The model can read, change or delete anything that you can. Only your deny rules still hold.",
  turnOnFullAccess: "Turn on Full Access",
  unknown: "The modes are {modes}.",
  planning: "Plan mode is on. Describe the task.",
});
