import { defineTexts } from "../../message.ts";

export const trustTexts = defineTexts("app.settings.trust", {
  title: "Trusted folders",
  hint: "A trusted project's own config, hooks, tools, plugins and MCP servers load.",
  none: "You have decided on no folder yet. Choose a project above to trust it.",
  trustProject: "Trust {name}",
  trustTitle: "Trust {folder}?",
  trustBody: "Its own config and extensions will load. Trust only what you have read or wrote.",
  trustBodyWithRuns:
    "Its own config and extensions will load, and these will run outside the sandbox:\n\n{runs}",
  trust: "Trust",
  distrust: "Mark as untrusted",
  forget: "Forget the decision",
  forgetTitle: "Forget the decision on {folder}?",
});
