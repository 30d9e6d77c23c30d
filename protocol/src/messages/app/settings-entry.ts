// The ways into the app's settings. These few are part of the first paint.
import { defineTexts } from "../message.ts";

export const sectionTitles = defineTexts("app.settings-entry", {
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

export const entryTexts = defineTexts("app.settings-entry", {
  title: "Settings",
  section: "Settings: {section}",
  saved: "Saved {key}.",
});
