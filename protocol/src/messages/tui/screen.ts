// What stands round the conversation: the status line, notices and the last words.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.screen", {
  reconnected: "Reconnected to the daemon.",
  reconnecting: "The daemon is restarting. Reconnecting…",
  moreBelow: "more below",
  endToFollow: "end to follow",
  plainSettings: "Orca in {folder}. Mode {mode}, model {model}, effort {effort}.",
  plainWorking: "Working. Escape interrupts.",
  plainReady: "Ready.",
  earlierMessages: "Earlier messages…",
  cached: "{percent} cached",
  keysHint: "? for keys",
  interruptHint: "esc to interrupt",
  plainPrompt: "You: {text}",
  plainReply: "Orca: {text}",
  stillRunning: "Still running. To return: {command}",
  toReturn: "To return: {command}",
  quitTitle: "Work is still running",
  leaveRunning: "Leave it running",
  leaveRunningDetail: "Come back to it with orca attach",
  stopAndQuit: "Stop it and quit",
  draftCleared: "Cleared. ↑ brings it back.",
  pressAgainToQuit: "Press ctrl+c again to quit.",
});
