// The frame of `--help`, and what a wrong command line is told.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.usage", {
  takesNoValue: "--{name} takes no value. See --help.",
  unknown: "{count, plural, one {Unknown argument} other {Unknown arguments}}: {names}. {advice}",
  seeHelp: "See --help.",
  noCommand:
    'There is no command "{word}". Did you mean `orca {meant}`? A prompt can go after `--`.',
  commandsHeading: "Commands:",
  operandsHeading: "Positionals:",
  optionsHeading: "Options:",
  helpHelp: "Show help",
  versionHelp: "Show version number",
  aliases: "aliases:",
  default: "default:",
  defaultCommand: "default",
  nameOneOf: "Name one of: {names}.",
  usage: "Usage: {usage}",
  didYouMean: "Did you mean --{flag}?",
  dashes: "Words that start with a dash go after `--`. See --help.",
  operandChoices: "The {name} is one of {choices}, not {given}.",
  flagChoices: "--{name} is one of {choices}, not {given}.",
  required: "--{name} is required. See --help.",
  needsValue: "{flag} needs a value.",
  exclusive: "Arguments {one} and {other} are mutually exclusive. See --help.",
  otherFault: "{cause}. See --help.",
  flagsHeading: "Flags:",
  sharedFlagsHeading: "Shared flags:",
  cannotWrite: "Cannot write to stdout: {cause}",
});
