// Writing, queueing and recalling prompts.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.composer", {
  vimNormal: "NORMAL",
  shellCommand: "shell command",
  placeholderBusy: "Enter queues a follow-up, ctrl+enter steers",
  placeholder: "Describe a task, @ for files, / for commands",
  pasted: "Pasted",
  notKept: "Drafts and history are not being kept: {cause}",
  characters: "{count, plural, one {# character} other {# characters}}",
  noEditor: "There is no editor named {editor}. Set $EDITOR.",
  editorFailed: "{editor} failed, so the draft is as it was.",
  historyTitle: "Prompt history",
  noHistory: "Nothing was sent from this folder yet.",
  nothingQueued: "Nothing is queued.",
  queuedAt: "queued {place}",
});
