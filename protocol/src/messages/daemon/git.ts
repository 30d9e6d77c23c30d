// Why git could not do its part.
import { defineMessages } from "../message.ts";

export const gitMessages = defineMessages("daemon.git", {
  notARepository: "{folder} is not in a git repository.",
  failed: "git {command} failed: {cause}",
  killed: "git {command} was killed. Try again.",
  locked: "Another git process is at work in {root}. Try again or, if none is, delete {lock}.",
  moved: "{root} has just moved to another commit. Try again.",
  unresolvedConflicts: "{cwd} has unresolved conflicts. Resolve them first.",
});
