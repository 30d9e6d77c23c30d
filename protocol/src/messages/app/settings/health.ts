// The doctor's checks and what Orca stores, in the app.
import { defineTexts } from "../../message.ts";

export const texts = defineTexts("app.settings.health", {
  checks: "Checks",
  checksHint: "They use no network.",
  again: "Check again",
  ok: "OK",
  warning: "Warning",
  failed: "Failed",
  storage: "Storage",
  storageHint: "Past a cap, the oldest files go by themselves. Conversations never do.",
  ofCap: "{size} of {cap}",
  prune: "Prune",
  olderThan: "Older than {days, plural, one {a day} other {# days}}",
  nothing: "There is nothing that old to prune.",
  pruneTitle: "Free {size}?",
  pruneBody:
    "Old snapshots, command output and logs are deleted. Changes of that age can then no longer be undone.",
  pruned: "Freed {size}.",
});
