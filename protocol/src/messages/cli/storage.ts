import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.storage", {
  pruneOlderThanHelp: "Remove what is older than this, as in 30d",
  pruneMaxSizeHelp: "Remove the oldest until the rest fits in this, as in 500M",
  pruneKindHelp: "Only this kind; may be repeated",
  pruneDryRunHelp: "Only say what would be removed",
  pruneSummary: "Remove old snapshots, command output and logs",

  badSize: '--max-size takes a size such as 500M or 2G, not "{given}".',
  badAge: '--older-than takes an age such as 12h or 30d, not "{given}".',
  needsLimit: "Say what to prune, with --older-than, --max-size or both.",
  pruneEmpty: "There is nothing to prune.",
  storageEmpty: "Nothing is stored.",
  noCap: "none",
  total: "{total} in all. `orca storage prune --older-than 30d --dry-run` shows what could go.",
});
