import { defineTexts } from "../../message.ts";

export const trustTexts = defineTexts("app.settings.trust", {
  title: "Trusted folders",
  hint: "A trusted project's own config, hooks, tools, plugins and MCP servers load.",
  none: "You have decided on no folder yet. Choose a project above to trust it.",
  trustProject: "Trust {name}",
  trust: "Trust",
  distrust: "Mark as untrusted",
  forget: "Forget the decision",
  forgetTitle: "Forget the decision on {folder}?",
});
