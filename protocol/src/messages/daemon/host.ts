// The task host, and its commands and terminals.
import { defineMessages } from "../message.ts";

export const hostMessages = defineMessages("daemon.host", {
  ended: "The task host has ended.",
  cannotStart: "The task host cannot start: {cause}",
  silent: "The task host does not answer.",
  noFolder: "There is no folder {cwd}.",
  nulInCommand: "A command cannot hold a NUL character.",
  notInstalled: "it is not installed, or not on the PATH",
  notExecutable: "it is not executable",
  commandTooLong: "the command is longer than the system allows",
  cannotStartProgram: "Cannot start {program}: {cause}.",
  takesNoInput: "{id} has ended, so it takes no input.",
  programMissing: "Cannot start {program}: it is not installed, or not on the PATH.",
  noCommand: 'No command has the id "{id}".',
  noTerminal: "{id} has no terminal.",
  emptyCommand: "The command is empty.",
  commandOrArgv: "Give a command or argv, not both.",
  agentNeedsArgv: "An agent is started by argv.",
  tooManyTerminals: "{limit} terminals are running, which is the limit. Close one.",
  noSuchTerminal: 'No terminal has the id "{id}". See `orca terminal list`.',
  noTask: 'No task has the id "{id}".',
});
