import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.rules", {
  removeIdHelp: "An id from `orca rules list`",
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
  removed: "Removed rule {id}. A turn that is running keeps it until it ends.",
});
