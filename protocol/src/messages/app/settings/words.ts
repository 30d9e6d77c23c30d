import { defineTexts } from "../../message.ts";

/** More words by which the search finds a section. */
export const sectionWords = defineTexts("app.settings.words", {
  general: "appearance theme light dark",
  providers: "API key login token custom local endpoint Ollama",
  models: "role price",
  permissions: "rules allow deny approvals trust trusted folders",
  skills: "guides playbooks",
  mcp: "tools import login",
  plugins: "install extensions",
  memory: "facts remember forget",
  usage: "cost tokens spending chart",
  health: "doctor checks disk space prune",
  advanced: "config.toml",
});
