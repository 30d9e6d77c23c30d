// Automations, and the inbox that they report to.
import { defineMessages } from "../message.ts";

export const automationMessages = defineMessages("daemon.automations", {
  notFound: 'No single automation has the name or id "{given}". See `orca automation list`.',
  stillRunning: '"{name}" is still running, in session {sessionId}.',
  holdsPassword:
    "{variable} holds a password, which an automation would have to store. Add it without that variable.",
  tooMany: "There may be at most {limit} automations.",
  nameTaken: 'An automation named "{name}" exists already.',
  promptTooLong: "A prompt may be at most {limit} MiB.",
  neverDue: 'The schedule "{cron}" never comes due.',
  noSavedKey:
    "No key for {provider} is saved, and automations use only saved credentials. Its runs will fail until you save one with `orca login`.",
  badSchedule: '"{cron}" is no schedule. Write one like "0 9 * * mon-fri". ({cause})',
  noSuchMessage: 'The inbox has no message "{id}".',
  endedAs: "{status}: {message}",
  cutOff: "A restart cut it off. To carry on: orca exec resume {sessionId}",
  couldNotStart: "It could not start: {cause}",
  sender: 'automation "{name}"',
  inboxMessage: "From {from}: {text}",
});
