// Workflow runs and their scripts.
import { defineMessages } from "../message.ts";

export const workflowMessages = defineMessages("daemon.workflows", {
  needsScript: "Give a script, or the name of a saved workflow.",
  noSuchRun: 'No workflow run has the id "{runId}". See `orca workflow list`.',
  scriptGone: "The script of this run is no longer stored.",
  runEnded: "That run has ended.",
  runCompleted: "That run has completed.",
  keepsBudget: "A run that has not ended keeps its budget. Stop it first.",
  tooMany: "At most {limit} workflows can run at once.",
  hasEnded: "The run has ended.",
  notSaved: 'There is no workflow "{wanted}". The saved ones: {known}.',
  noneSaved: 'There is no workflow "{wanted}". The saved ones: none.',
  needTrust: "A project's workflows load only once its folder is trusted.",
  crashed: "{name}: {cause}",
  resultTooLarge: "The result of {name} is over 4 MiB.",
  scriptTooLarge: "A workflow script may be at most 1 MiB.",
  computesTooLong: "it computed for more than {seconds} s without waiting",
  outOfMemory: "it needs more than {limit} MiB of memory",
  crashedAt: "{name}, line {line}: {cause}",
  waitsForever: "{name} waits for something that can never happen.",
});
