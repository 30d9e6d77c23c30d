import { defineTexts } from "../../message.ts";

export const sectionTitles = defineTexts("app.settings.sections", {
  general: "General",
  providers: "Providers",
  models: "Models",
  permissions: "Permissions",
  skills: "Skills",
  mcp: "MCP servers",
  plugins: "Plugins",
  memory: "Memory",
  usage: "Usage",
  health: "Health and storage",
  advanced: "Advanced",
});
