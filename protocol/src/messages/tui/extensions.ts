// MCP servers, skills and memory.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.extensions", {
  loggedIn: "logged in",
  serverOffers: "{tools} tools, {prompts} prompts",
  toolLeftOut: "Left out: {reason}",
  logInTitle: "Log in to {name}",
  loggedInTo: "Logged in to {name}.",
  serversTitle: "MCP servers",
  noServers: "No servers yet. Add one with `orca mcp add`.",
  copiedLogin: "Copied the login address.",
  logInAdvice: "If the browser is on another machine, paste the address that it ends up at.",
  noSkills: "No skills yet. Put one in .orca/skills/NAME/SKILL.md.",
  skillOff: "{origin}, off",
  memoryTitle: "Memory",
  learned: "learned",
  forUser: "For you",
  forProject: "For this project",
  noFacts: "Nothing is remembered yet. /remember adds a fact.",
  recalled: "Recalled",
});
