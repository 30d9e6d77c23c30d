import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.task", {
  idHelp: "The id of a task",
  listSessionHelp: "A session id or prefix: its tasks, finished ones too",
  showCursorHelp: "Print a page of its output from here",
  listSummary: "List the running tasks, or one session's",
  showSummary: "Print a task's state and output",
  stopSummary: "Stop a task and all that it started",

  failedWithCode: "failed (exit {exitCode})",
  sessionHasNone: "This session has had no tasks.",
  noneRunning: "No task is running.",
  taskLabel: "Task",
  status: "{status}, started {ago}",
  noSession: "none",
  nextPage: "Next page: --cursor {cursor}",
  ended: "{id} has ended: {status}.",
});
