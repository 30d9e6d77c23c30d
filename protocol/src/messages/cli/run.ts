// What a headless run says on stderr.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.run", {
  busy: "The session is busy. The prompt waits in its queue.",
  reconnecting: "Reconnecting to the daemon.",
  lateInputLost: "Input from stdin did not reach the model: {cause}",
  promptTooLarge:
    "A prompt may be at most {mebibytes} MiB, stdin included. Put the text in a file and name it.",
  waitingForStdin: "Waiting for the end of stdin. Pass --no-stdin to run without it.",
  emptyPrompt:
    'The prompt is empty. Give it as an argument, as in `orca exec "fix the tests"`, or on stdin.',
  usage: "{input} tokens in ({cached} cached), {output} out, {cost}",
  usagePartlyPriced: "{input} tokens in ({cached} cached), {output} out, over {cost}",
  usageUnpriced: "{input} tokens in ({cached} cached), {output} out, price unknown",
  imagesSetAside: "Set aside the images that the provider refused: {reason}",
  resultsSetAside: "Set aside the results that the provider refused: {reason}",
  promptSetAside: "Set aside the prompt that the provider refused: {reason}",
  retrying: "Retrying in {seconds} s ({attempt} of {maxAttempts}): {reason}",
  queued: "The provider has queued the request.",
  compacted: "Compacted {count, plural, one {# message} other {# messages}} to make room.",
  supervisor: "[Supervisor] {guidance}",
  verifying: "Verifying: {command}",
  verified: "Verification passed.",
  verifierFailed: "Verification failed (exit {exitCode}).",
  verifierKilled: "Verification failed (exit unknown).",
  detached:
    "Running in the background. Follow it with `orca attach {sessionId}` or `orca wait {sessionId}`.",
  toContinue: "To continue: orca exec resume {sessionId}",
  cutOff: "(That reply was cut off.)",
  wasReasoning: "(That was the model's reasoning.)",
  brokeOff: "(That reply broke off.)",
});
