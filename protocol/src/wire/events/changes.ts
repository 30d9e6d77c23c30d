import Type, { type Static } from "typebox";
import { count, flag, oneOf, optional, storedEvent, text } from "../schema.ts";

const Version = Type.Object({
  mode: count("The type and the permissions, as `stat` gives them"),
  digest: optional(text("Of a file's bytes or a link's target. A folder has none")),
});
export type Version = Static<typeof Version>;

/** A version is absent where nothing had that path. */
const Edit = Type.Object({
  path: text("From the workspace, or absolute outside it"),
  before: optional(Version),
  after: optional(Version),
  relinked: optional(flag("The path became another name of some other file")),
});
export type Edit = Static<typeof Edit>;

/** With the same value on both sides, it says what the edits beside it rest on. */
const GitEdit = Type.Object({
  gitDir: text("From the workspace, or absolute outside it"),
  key: text("`HEAD`, a ref's full name, `stash`, or `index:` and a path"),
  before: optional(text()),
  after: optional(text()),
});
export type GitEdit = Static<typeof GitEdit>;

const Spare = Type.Object({
  path: text(),
  version: Version,
  isPack: optional(flag("Orca packed these objects, in case git should drop them")),
  needs: optional(Type.Array(text(), { description: "The commits that a pack builds on" })),
});
export type Spare = Static<typeof Spare>;

const unreviewed = {
  hidden: optional(
    Type.Array(Edit, { description: "In ignored folders and git's own, so in no diff" }),
  ),
  git: optional(Type.Array(GitEdit)),
  spares: optional(
    Type.Array(Spare, { description: "Git's objects and logs, to put back if they are missing" }),
  ),
};

export const changeEvents = {
  "changes.recorded": storedEvent("A call of this session, or of a subagent, changed files.", {
    turnId: text(),
    callId: text(),
    branch: optional(text("What was checked out when the call began")),
    edits: Type.Array(Edit),
    uncovered: Type.Array(text(), { description: "Paths that changed, and cannot be restored" }),
    ...unreviewed,
    commits: optional(Type.Array(text(), { description: "Those that the call itself made" })),
    late: optional(flag("It was recorded only after the machine or the task host had stopped")),
    shared: optional(flag("A command of another session was running in the same workspace")),
    lost: optional(flag("What the call changed could not be recorded")),
    awaitsTask: optional(text("It counts only once `changes.confirmed` names this command")),
  }),
  "changes.confirmed": storedEvent("A command that outlived its call turned out to be no server.", {
    taskId: text(),
  }),
  "changes.restored": storedEvent("The user took changes back, or brought them back.", {
    action: oneOf("undo", "redo", "rewind", "revert"),
    branch: optional(text()),
    edits: Type.Array(Edit),
    ...unreviewed,
    hunkId: optional(text("With `revert`: only this part of the file")),
    records: Type.Array(count(), { description: "The `seq` of each record that it covers whole" }),
  }),
  "changes.kept": storedEvent("The user accepted changes, which leave the review.", {
    paths: Type.Array(text()),
    rest: Type.Array(Edit, { description: "What is still to review in those files" }),
  }),
};
