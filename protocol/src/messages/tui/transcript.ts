// The cards of the transcript.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.transcript", {
  moreLines: "{count, plural, one {# more line} other {# more lines}}",
  towardGoal: "Working toward the goal",
  from: "From {source}",
  compactedAuto:
    "Compacted {count, plural, one {# message} other {# messages}}, near the end of the model's window",
  compactedOverflow:
    "Compacted {count, plural, one {# message} other {# messages}}, because they no longer fitted the model's window",
  compacted: "Compacted {count, plural, one {# message} other {# messages}}",
  imagesSetAside: "Set aside the images: {reason}",
  resultsSetAside: "Set aside the latest tool results: {reason}",
  promptSetAside: "Set aside the prompt: {reason}",
  interrupted: "Interrupted",
  blocked: "Blocked: {summary}",
  forked: "Forked from {id}",
  rewound: "The conversation was rewound to here",
  continued: "Continued after an interruption",
  retrying: "{reason}. Trying again in {delay} ({attempt} of {attempts})",
  replyCutOff: "The reply was cut off here",
  outputLimit: "The reply reached the model's output limit",
  verify: "Verify",
  passed: "passed",
  recap: "Recap",
  supervisor: "Supervisor",
  onPlan: "on the new plan",
  onFailures: "after three failed calls",
  onRepetition: "on a repeated call",
  onStall: "after twelve steps without progress",
  onChange: "on a change",
  onStep: "on a step",
  onQuestion: "on the agent's question",
  onDone: "on the finished work",
  supervisorFailed: "The supervisor could not check the work: {cause}",
  noFault: "The supervisor found no fault",
});
