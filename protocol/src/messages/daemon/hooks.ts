// How a hook stopped a turn. Those in lower case complete `stoppedBy`.
import { defineMessages } from "../message.ts";

export const hookMessages = defineMessages("daemon.hooks", {
  strayAction: 'printed "action" in something that is not one JSON object; logs belong on stderr',
  brokenJson: "printed broken JSON",
  invalidAnswer: "gave an answer that is not valid: {fault}",
  injectWithoutContext: 'gave "inject" without "context"',
  modifyNotAllowed: 'gave "modify", which only pre_tool_use may',
  modifyWithoutInput: 'gave "modify" without "modified_input" or "modified_target"',
  noReason: "no reason given",
  guardCannotRun:
    "The project's hook that checks {tool} cannot run, so the call was not made. Review what has changed, then run `orca trust add`.",
  deniedRun: "denied the run: {reason}",
  stoppedBy: "The {event} hook `{command}` ({owner}) {what}.",
  unconfirmed:
    "was not run, because the project's hooks have changed. Review them, then run `orca trust add`",
  timedOut: "timed out after {timeoutMs} ms",
  tooMuchOutput: "printed more than 1 MiB",
  endedBySignal: "was ended by {signal}",
  endedWithHost: "was ended by the loss of the task host",
  exited: "exited with code {exitCode}",
  endedSaying: "{how}: {output}",
  couldNotRun: "could not run: {cause}",
  needsModifiedInput: 'gave "modified_target", but {tool} needs "modified_input"',
  editFields: "path, old_text and new_text",
  writeFields: "path and content",
  rewriteLacksFields: "rewrote a call wrongly. {tool} needs {fields}, as text",
  badRewrite: "rewrote a call wrongly. {fault}",
});
