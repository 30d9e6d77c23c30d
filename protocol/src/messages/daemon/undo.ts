// What undo, redo and review refuse or leave as it is.
import { defineMessages } from "../message.ts";

export const undoMessages = defineMessages("daemon.undo", {
  snapshotMissing:
    "The snapshot of {path} is gone or damaged, so nothing was changed. Old snapshots are pruned: see `orca storage`.",
  notRegular: "it is not a regular file",
  tooLargeToCompare: "{path} is too large to compare.",
  changedWhileSaved: "a file changed while it was being saved",
  oneDatabase: "{path} is one database with {staying}, which is in use or has changed",
  notCovered: "it is not covered",
  tooLarge: "it is too large",
  outsideTree: "git applies nothing outside the working tree",
  unmaskableSecret: "it may hold a secret that cannot be masked",
  maskedInPatch:
    "Secrets are masked in {path}, so its hunks are not exact. Give `git apply` an --exclude for it.",
  onlyAComment: "{path} is only a comment in the patch: {reason}",
  gitAtWork:
    "Nothing was changed, because git is at work. If it is not, delete {lock} and try again.",
  notSaved: "{path} was not saved",
  nothingToReviewIn: "No {hunk, select, true {such hunk} other {change}} of {path} awaits review.",
  nothingToReview: "No {hunk, select, true {such hunk} other {change}} awaits review.",
  changedSinceShown:
    "Nothing was done, because {path} has changed since it was shown. Look at it again.",
  onlyBackground:
    "Session {id} has no changes to undo. --background takes back what changed beside its background commands.",
  nothingToUndo: "Session {id} has no changes to undo.",
  nothingToRedo: "Session {id} has nothing to redo.",
  diskFull: "the disk is full",
  sinceDeleted: "{path} has since been deleted",
  sinceRemade: "{path} has since been made again",
  sinceChanged: "{path} has since been changed",
  sinceChangedAt: "{path} has since been changed at line {line}",
  diffExpired: "The rest of that diff is no longer at hand. Ask for it again from its start.",
  noSnapshot: "Undo cannot take a snapshot first: {cause}.",
  notRecorded: "What a call changed was not recorded, and cannot be undone: {cause}.",
  nowAFolder: "{path} is now a folder with other files in it",
  cannotSaveFirst:
    "Nothing was changed, because the files cannot be saved first: {cause}. If the disk is full, see `orca storage`.",
  cannotRestore: "Nothing was changed, because {path} cannot be restored: {cause}",
  fileCannotBeSaved: "{path} cannot be saved first: {cause}",
  noPlace: "{path} has no place, because {obstacle} is no longer a folder",
  changedJustNow: "it changed just now",
  notAmongChanges: "{name} is not among these changes.",
  sessionInterrupted:
    "Session {id} was interrupted in mid-turn. Resume it, stop it with `orca stop {id}`, or name another session.",
  sessionAtWork:
    "Session {id} is still at work. Let it finish, stop it with `orca stop {id}`, or name another session.",
  gapStays: "What one of the calls changed was not recorded, so it stays",
  uncovered: "No snapshot covers these, so their changes stay: {paths}",
  besideBackground:
    "These changed beside a background command, perhaps by your hand, so those changes stay unless you undo with --background: {paths}",
  afterCrash:
    "A crash cut off the call that changed these, so any edits of yours from the seconds after it go with them: {paths}",
  besideOtherSession:
    "Another session's command was running when these changed, and may have changed them: {paths}",
  otherBranch: "These changes were made on {madeOn}, and {branch} is checked out now.",
  laterEdits: "Nothing was changed, because later edits are in the way: {conflicts}.",
  othersCommits: "These came with other people's commits, and stay with them: {paths}",
  snapshotGone: "the snapshot from before it is gone",
  uncommittedUnreadable:
    "The uncommitted changes cannot be read: git failed, or this repository's config has filters or includes. Ask for the review in a prompt.",
  tooManyUncommitted: "Over {limit} files are uncommitted, which is too many for one review.",
  filesAtTop: "some files at the top",
  cannotSave:
    "Undo cannot save {names}: too large for storage.mirrors_mib or the free disk space, unreadable, or named in bytes that are not UTF-8.",
  homeLimits:
    "In {root}, undo does not cover what commands do to hidden folders, nor files past the first {files} files or {mib} MiB, counted from the top.",
});
