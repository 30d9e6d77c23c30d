import { defineTexts } from "../../message.ts";

export const ruleTexts = defineTexts("app.settings.rules", {
  title: "Rules",
  hint: "The strictest rule that matches a call wins.",
  none: "There are no rules. Add one here, or from “Allow for longer” on an approval.",
  add: "Add a rule",
  decision: "Decision",
  allow: "Allow",
  allowOutside: "Allow outside the sandbox",
  prompt: "Ask",
  deny: "Deny",
  tool: "Tool",
  otherTool: "Another tool…",
  toolName: "The tool's name",
  toolHint: "mcp__NAME covers all of a server's tools.",
  pattern: "Pattern",
  patternHint: "A command such as git push *, or paths such as payroll/**. Empty is every call.",
  onlyHere: "Only in {project}",
  everywhere: "Everywhere",
  fromProject: "From this project's own config",
  inFolder: "In {folder}",
});
