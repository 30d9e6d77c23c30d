import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.automation", {
  idHelp: "An automation's name or id",
  addPromptHelp: "What each run is to do",
  addCronHelp: 'When, as in "0 9 * * mon-fri"; required',
  addNameHelp: "A name to run and remove it by",
  addSummary: "Run a prompt on a cron schedule, in this folder",
  listSummary: "List the automations",
  runSummary: "Run one now",
  pauseSummary: "Make no more runs until it is resumed",
  resumeSummary: "Go on with a paused schedule",
  removeSummary: "End a schedule",

  never: "never",
  noRun: "none",
  lastRun: "{status}, {ago}",
  added:
    "It runs next at {time}, if the daemon is running. `orca daemon install` starts it after a reboot.",
  listEmpty: "There are no automations. Add one with `orca automation add --cron SCHEDULE PROMPT`.",
  started: "Its result will be in `orca inbox`. `orca wait {sessionId}` waits for it.",
  paused: "Paused {id}.",
  resumed: "Resumed {id}.",
  removed: "Removed {id}.",
});
