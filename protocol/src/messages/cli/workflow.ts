import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.workflow", {
  idHelp: "The id of a run",
  detachHelp: "Print the run's id and leave it to the daemon",
  runWorkflowHelp: "A file, or the name of a saved workflow",
  runArgsHelp: "The script's arguments, as JSON",
  runSummary: "Run a workflow, and print its default export",
  listSummary: "List saved workflows and the latest runs",
  showSummary: "Show a run and its agent calls",
  stopSummary: "Cancel a run and its agents",
  pauseSummary: "Let a run's agents finish, and start no more",
  resumeSummary: "Carry on a paused or broken-off run, reusing its finished calls",

  noFile: "There is no file {path}.",
  tooLarge: "A workflow script may be at most 1 MiB.",
  badArguments: "--args is not JSON: {cause}",
  callsKept: "Its finished calls are kept: orca workflow resume {runId}",
  title: "Workflow {name}",
  noneSaved: "There are no saved workflows.",
  noRuns: "There are no runs.",
  run: "{workflow}: {status}, in session {sessionId}",
  endedAlready: "{runId} had ended already: {status}.",
  stopped: "Stopped {runId}.",
  paused: "Paused {runId}.",
});
