// The first run: trust, a provider and its key, and a mode.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.setup", {
  trustExplanation:
    "Trusting it lets Orca load the project's own configuration, agents, hooks, tools and MCP servers. The sandbox is the same either way.",
  trustTitle: "Do you trust this folder?",
  trust: "Trust this folder",
  trustDetail: "All of it loads",
  distrust: "Continue untrusted",
  distrustDetail: "Nothing loads, not even AGENTS.md",
  later: "Decide later",
  laterDetail: "Instructions, skills, deny and ask rules load",
  modeBody:
    "New sessions start in this mode. Shift+Tab changes it for one session, and /config changes the default.",
  modeTitle: "Choose a default mode",
  offers: "It has: {offers}.",
  runsOutside: "These would run outside the sandbox:",
  trustChanged:
    "{level, select, trusted {This folder is trusted, from the next turn on.} untrusted {This folder is untrusted, from the next turn on.} other {This folder is not trusted, from the next turn on.}}",
  providerTitle: "Choose a provider",
  needsNoKey: "needs no key",
  askingForModels: "Asking {provider} for its models",
  modelTitle: "Choose a model",
  typeModel: "Type the model's name.",
});
