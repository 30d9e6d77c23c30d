// Why a goal stopped, or cannot be set.
import { defineMessages } from "../message.ts";

export const goalMessages = defineMessages("daemon.goals", {
  tokensSpent: "Its {count} tokens are spent.",
  stalled: "{count} turns in a row made no progress.",
  planMode: "Plan mode does not work toward a goal.",
  promptWaiting: "A prompt was waiting.",
  none: "This session has no goal.",
  needsLargerBudget: "The goal's tokens are spent. Resume it with a larger budget.",
  waitStopped: "What it waited for was stopped.",
  empty: "The goal is empty.",
});
