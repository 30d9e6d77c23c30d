// Stored events, a line each.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.notices", {
  interrupted: "Interrupted",
  blocked: "Blocked: {summary}",
  ended: "The turn ended early ({status})",
  forked: "Forked from {id}",
  rewound: "The conversation was rewound to here",
  resumed: "Continued after an interruption",
  retry: "{reason}. Trying again in {delay} ({attempt} of {attempts})",
  replyCutOff: "The reply was cut off here",
  outputLimit: "The reply reached the model's output limit",
  verified: "Verified with {command}",
  notVerified: "Verification failed: {command}",
  compacted:
    "Compacted {count, plural, one {# message} other {# messages}}{reason, select, auto {, near the end of the model's window} overflow {, because they no longer fitted the model's window} other {}}",
  setAside:
    "{part, select, images {Set aside the images} results {Set aside the latest tool results} other {Set aside the prompt}}: {reason}",
  supervisorFailed: "The supervisor could not check the work: {error}",
  noFault: "The supervisor found no fault",
});
