// What an undo did to git's state, and why it left some.
import { defineMessages } from "../message.ts";

export const undoGitMessages = defineMessages("daemon.undo-git", {
  movedSince: "it has moved since",
  pushed: "its commits were pushed",
  objectsGone: "git no longer has what it held",
  checkedOut: "that branch has since been checked out",
  workedIn: "the repository has been worked in since",
  onBranch: "on {branch}",
  atCommit: "at {commit}",
  inRepository: "{sentence} (in {gitDir})",
  stashRestored: "The stash is as it was",
  refMoved: "{name} is now {place}",
  refRemoved: "{name} is removed",
  indexRestored: "The index is as it was for {count, plural, one {# file} other {# files}}",
  newRepository: "The new repository",
  staysAndWas: "{name} stays as it is, because {obstacle}. It was {place}",
  stays: "{name} stays as it is, because {obstacle}",
  indexStays: "The index stays as it is for {count, plural, one {# file} other {# files}}",
  repositoryRemoved: "The repository {path} is removed",
  notAnIndex: "it is not an index",
  indexCutShort: "it is cut short",
});
