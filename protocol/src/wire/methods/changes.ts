import Type, { type Static } from "typebox";
import { Nothing, count, flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { Environment } from "../shapes.ts";

const sessionId = text();
const FileStatus = oneOf("added", "modified", "deleted");

export const FileDiff = Type.Object({
  path: text("From the workspace, or absolute outside it"),
  status: FileStatus,
  added: count(),
  removed: count(),
  header: text("The lines of its unified diff that come before the hunks"),
  hunks: Type.Array(Type.Object({ id: text(), text: text() })),
  revision: text("Differs whenever either side of the file does"),
  omitted: optional(oneOf("binary", "size", "snapshot")),
  movedFrom: optional(text("Of an added file: a deleted one that had the same bytes")),
});
export type FileDiff = Static<typeof FileDiff>;

const Restoration = Type.Object({
  files: Type.Array(Type.Object({ path: text(), action: oneOf("restored", "merged", "removed") })),
  ...worded({
    git: optional(
      Type.Array(text(), { description: "What was moved back in git, a sentence each" }),
    ),
    conflicts: Type.Array(text(), { description: "What was left as it is, and why" }),
    warnings: Type.Array(text()),
  }),
  prompt: optional(text("Of the turn that an undo took back, or that a rewind dropped")),
});
export type Restoration = Static<typeof Restoration>;

const restoring = {
  sessionId,
  dryRun: optional(flag("Only say what would happen")),
  force: optional(flag("Go ahead though another branch is checked out")),
  skipConflicts: optional(flag("Leave the files that conflict, and restore the rest")),
  overwrite: optional(flag("Restore the files that conflict too, over the later edits")),
};
const part = {
  path: optional(text("Every file that awaits review when absent")),
  hunkId: optional(text("One hunk of that file")),
  movedFrom: optional(text("The file's old name, which is kept or reverted with it")),
  revisions: optional(
    Type.Array(text(), {
      description:
        "Of the files as they were shown. It refuses to touch one that has changed since",
    }),
  ),
};

const diffing = {
  sessionId,
  env: optional(Environment),
  of: optional(oneOf("session", "turn", "unreviewed")),
  cursor: optional(text("The last page's `nextCursor`. It works once, on the same connection")),
};
const diffPage = {
  uncovered: Type.Array(text(), { description: "Paths that changed and have no snapshot" }),
  ignored: optional(Type.Array(text(), { description: "Ignored folders that commands changed" })),
  nextCursor: optional(text()),
};

export const changeMethods = {
  "changes/diff": method(
    "What the session's calls have changed, without the user's own edits. Secrets are masked.",
    {
      ...diffing,
      path: optional(text("Only this file, as when it was `omitted` for the size of the whole")),
      countsOnly: optional(flag("Leave out the hunks")),
    },
    Type.Object({ files: Type.Array(FileDiff), ...diffPage }),
  ),
  "changes/patch": method(
    "The same changes, whole at any size, as a patch that `git apply` takes. Secrets are masked.",
    {
      ...diffing,
      readable: optional(flag("For a person: all in UTF-8, with a remark for a binary file")),
    },
    Type.Object({
      data: text("The next bytes of the patch, in base64"),
      ...worded({
        warnings: Type.Array(text(), {
          description: "Of files that the patch does not hold exactly",
        }),
      }),
      ...diffPage,
    }),
  ),
  "changes/undo": method(
    "Takes back the latest turn that changed files or git's state. On a conflict it changes nothing.",
    {
      ...restoring,
      background: optional(flag("Also what changed beside its servers and watchers")),
    },
    Restoration,
  ),
  "changes/redo": method(
    "Reverses the latest undo, revert or rewind of code.",
    restoring,
    Restoration,
  ),
  "changes/revert": method(
    "Takes back changes that await review.",
    { ...restoring, ...part },
    Restoration,
  ),
  "changes/keep": method("Takes changes out of the review.", { sessionId, ...part }, Nothing),
  "session/rewind": method(
    "Returns the code, the conversation or both to just after a reply, or just before a prompt.",
    {
      ...restoring,
      at: text("A message id"),
      scope: optional(oneOf("both", "code", "conversation")),
    },
    Restoration,
  ),
  "session/prompts": method(
    "The prompts of the conversation, oldest first: the usual places to rewind to.",
    { sessionId },
    Type.Object({
      prompts: Type.Array(
        Type.Object({
          messageId: text(),
          at: count(),
          text: text("Its start"),
          changedFiles: count("By its turn"),
        }),
      ),
    }),
  ),
};
