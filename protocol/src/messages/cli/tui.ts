// The commands that open the terminal UI.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.tui", {
  plainHelp: "Append lines and never redraw, for screen readers",
  promptHelp: "The first prompt",
  resumeHelp: "Reopen this session or, without an id, pick one",
  continueHelp: "Reopen this folder's latest session",
  forkHelp: "Open a copy of this session",
  printHelp: "Run the prompt headless, as `orca exec` does",
  attachIdHelp: "A session id or unique prefix, or `new`; without one, pick",
  attachExecHelp: "Run this prompt headless, in place of the terminal UI",

  needsTerminal:
    "The terminal UI needs a terminal. From a script, use `orca exec PROMPT`; `orca --help` lists the commands.",
  needsExec: "--{flag} needs --exec.",
  needsSession: "--exec needs a session id, or `new`.",
});
