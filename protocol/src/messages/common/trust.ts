// The question of whether a folder's own files may load.
import { defineTexts } from "../message.ts";

export const trustTexts = defineTexts("common.trust", {
  title: "Do you trust this folder?",
  explanation:
    "Trusting it lets Orca load the project's own configuration, agents, hooks, tools and MCP servers. The sandbox is the same either way.",
  offers: "It has: {offers}.",
  runsOutside: "These would run outside the sandbox:",
  trust: "Trust this folder",
  trustDetail: "All of it loads",
  distrust: "Continue untrusted",
  distrustDetail: "Nothing loads, not even AGENTS.md",
  later: "Decide later",
  laterDetail: "Instructions, skills, deny and ask rules load",
  changed:
    "{level, select, trusted {This folder is trusted, from the next turn on.} untrusted {This folder is untrusted, from the next turn on.} other {This folder is not trusted, from the next turn on.}}",
});
