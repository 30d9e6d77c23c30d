// Stored events, a line each.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.notices", {
  interrupted: "Interrupted",
  blocked: "Blocked: {summary}",
  ended: "The turn ended early ({status})",
  forked: "Forked from another session",
  rewound: "The conversation was rewound to here",
  resumed: "Continued after an interruption",
  retry: "{reason}. Trying again in {delay} ({attempt} of {attempts})",
  outputLimit: "The reply reached the model's output limit",
  verified: "Verified with {command}",
  notVerified: "Verification failed: {command}",
  compacted: "{count, plural, one {Compacted # message} other {Compacted # messages}}",
  setAside:
    "{part, select, images {Set aside the images} results {Set aside the latest tool results} other {Set aside the prompt}}: {reason}",
  supervisorFailed: "The supervisor could not check the work: {error}",
  supervisorContent: "The supervisor found no fault",
});
