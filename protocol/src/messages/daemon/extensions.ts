// Why a skill, a custom tool or an instruction file was skipped.
import { defineMessages } from "../message.ts";

export const extensionMessages = defineMessages("daemon.extensions", {
  schemaNotTable: "schema must be a table, or JSON in a string",
  badSchema: "in its schema, {fault}",
  toolSkipped: "Skipped the tool {path}: {cause}",
  tooManyTools: "Only the first {limit} tools of {path} were loaded.",
  sameName: "{path} has the same name",
  toolNameTaken: "the name {name} is taken by Orca",
  tooManyInstructionFiles: "it and any later ones are past the limit of {limit} files",
  includesTooDeep: "includes go at most {limit} deep",
  instructionsSkipped: "Skipped the instructions in {path}: {cause}.",
  missing: "it does not exist",
  notText: "it is not text; save it as UTF-8",
  instructionsTooLarge: "all instructions together may have {limit} KiB",
  skillNeedsDescription: "it must start with front matter that has a description",
  tooManySkills: "Only the first {limit} skills of {source} were loaded.",
  skillSkipped: "Skipped the skill {path}: {cause}",
  skillRestricted: "reading it is restricted",
  skillWouldReplace:
    "Skipped the skill {path}: it would replace one of yours or of Orca's. To let it, run `orca trust add`.",
});
