// `orca diff`, `undo`, `redo` and `rewind`.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.changes", {
  diffTurnHelp: "Only the latest turn that changed files: what `orca undo` takes back",
  diffStatHelp: "List the files, with counts of lines",
  dryRunHelp: "Only say what would happen",
  forceHelp: "Go ahead though another branch is checked out",
  skipConflictsHelp: "Leave the files that conflict, and restore the rest",
  overwriteHelp: "Restore the files that conflict too, over the later edits",
  undoBackgroundHelp: "Also take back what changed beside its servers and watchers",
  rewindAtHelp: "A message id: go to just after a reply, or just before a prompt",
  rewindScopeHelp: "What to rewind (both)",
  rewindListHelp: "List the prompts, with their message ids",

  noChanges: "Session {sessionId} has no changes to show.",
  ignored: "Not shown, since git ignores them, but covered by undo: {paths}",
  uncovered: "These changed too, and have no snapshot: {paths}",
  forceAdvice: "--force goes ahead on this branch.",
  conflictAdvice:
    "--skip-conflicts leaves those files and does the rest. --overwrite restores them too, and saves the later edits first.",
  leftAlone: "Left as it is: {conflict}",
  dryRun: "This was a dry run. Nothing was changed.",
  noFileChanged: "{summary} No file had to change.",
  undidPrompt: 'Undid "{prompt}". `orca redo {sessionId}` reverses this.',
  undidLatest: "Undid the latest changes. `orca redo {sessionId}` reverses this.",
  restoreTheRest: "To restore what was left too, redo, then undo with --overwrite.",
  redid: "Brought the changes back.",
  rewoundBoth: "Rewound the code and the conversation to {messageId}.",
  rewoundCode: "Rewound the code to {messageId}.",
  rewoundConversation: "Rewound the conversation to {messageId}.",
  rewindEmpty: "Session {sessionId} has no prompts.",
  needsMessage: "Name a message with --at. `orca rewind --list` shows the prompts.",
});
