import { defineMessages } from "../../message.ts";

export const settingGroups = defineMessages("daemon.settings.groups", {
  sessions: "Sessions",
  terminal: "In the terminal",
  model: "Main model",
  roles: "Roles",
  tiers: "Tiers of subagents",
  supervisor: "Supervisor",
  context: "Context",
  keys: "Saved keys",
  mode: "Mode",
  sandbox: "Sandbox",
  memory: "Remembering",
  budget: "Budgets",
  subagents: "Subagents",
  storage: "Caps",
  web: "Web and browser",
  other: "Other settings",
});
