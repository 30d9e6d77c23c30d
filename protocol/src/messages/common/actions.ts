// What the commands that every client shares ask and answer.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.actions", {
  branchChanged: "The branch has changed",
  goAhead: "Go ahead here",
  editsInTheWay: "Later edits are in the way",
  skipConflicts: "Leave those files, and do the rest",
  atWork: "The turn has not ended",
  atWorkBody:
    "Changes cannot be taken back while Orca works. Stopping also ends its subagents and empties the queue.",
  stopFirst: "Stop it and go ahead",
  leftAsItIs: "Left as it is: {path}",
  unknownUndoFlag: "There is no --{name}. Use --background or --overwrite.",
  noSuchCommand:
    "There is no /{name} command. Type / to list them, or start with a space to send this as it is.",
  usage: "Usage: /{name} {takes}",
  workflowArguments: "A workflow's arguments are JSON, such as {example}. {cause}",
  workflowStarted: "Started {name}. /workflows shows its run.",
  promptTooLong: "A prompt may be at most {mebibytes} MiB. Put the text in a file and name it.",
  promptRemoved: "The prompt was removed from the queue.",
  untitled: "New session",
  renameTitle: "Rename the session",
  renamed: "Renamed to {title}.",
  forkTitle: "{title} (fork)",
  writingRecap: "Writing a recap",
  reviewBegun: "The review has begun. Its findings will appear here.",
  exploring: "A subagent is looking. Its answer will appear here.",
  supervisorOff: "The supervisor is off.",
  supervises: "{model} supervises.",
  noSuchSkill: "There is no skill named {id}. /skills lists them.",
  rememberedForUser: "Remembered for you, everywhere.",
  rememberedForProject: "Remembered for this project.",
});
