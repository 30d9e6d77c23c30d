// The store, and what takes space in the Orca home.
import { defineMessages } from "../message.ts";

export const storageMessages = defineMessages("daemon.storage", {
  snapshots: "Versions of changed files, which diff and undo need",
  mirrors: "Copies of workspaces, to see what commands change. Made again when needed",
  conversations: "Sessions and tasks. They go only when you delete a session",
  images: "Images in conversations. Pruned only when named",
  worktrees: "Checkouts. They go only when you remove a worktree",
  output: "What commands printed",
  logs: "The daemon's logs",
  pruneNeedsLimit: "Say what to prune: give an age, a size or both.",
  damaged:
    "The store is damaged: session {id} lacks event {seq}. `orca daemon restart` saves what it can.",
  salvaged:
    "Orca's store was damaged. Sessions saved whole: {whole}; in part: {shortened}. The damaged file is kept as {damagedFile}.",
  diskFull: "The disk that holds {folder} is full. Free {need} or more, and try again.",
  cannotCheck: "Cannot check {path}: {cause}",
  newerFormat: "{path} was written by a newer Orca (store format {version}). Upgrade Orca.",
  cannotWrite:
    "Cannot write to {path}: {cause}. Free some disk space; work carries on from where it stands.",
  keyTooLong: "A name of more than {limit} bytes cannot be stored.",
});
