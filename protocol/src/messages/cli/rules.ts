import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.rules", {
  removeIdHelp: "An id from `orca rules list`",
  toolHelp: "A tool, such as bash, read_file or mcp__tracker",
  patternHelp: "The commands or paths that it covers; by default all",
  hereHelp: "Only in this project",
  allowSummary: "Add a rule that lifts an ask",
  promptSummary: "Add a rule that always asks",
  denySummary: "Add a rule that refuses",
  listSummary: "List the permission rules",
  removeSummary: "Remove a rule from your config",

  allow: "allow",
  prompt: "prompt",
  deny: "deny",
  listEmpty:
    'There are no rules. Answer an approval with "always", or add [[permissions.rules]] to config.toml.',
  allowOutside: "allow outside the sandbox",
  thisProject: "this project",
  everywhere: "everywhere",
  anyCall: "(any call)",
  added: "Added rule {id}. It holds from the next turn.",
  removed: "Removed rule {id}. A turn that is running keeps it until it ends.",
});
