// The help's own headings, the composer's keys and the tips of a new session.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.help", {
  send: "Send, or queue during a turn",
  newLine: "New line (also alt+enter, ctrl+j, or \\ before enter)",
  earlierPrompts: "Earlier prompts",
  triggers: "Commands, files, skills, a shell command",
  complete: "Complete",
  lineEnds: "Start and end of the line",
  moveByWord: "A word back and forward",
  cutWord: "Cut a word back and forward",
  cutLine: "Cut to the start and end of the line",
  paste: "Paste what was cut",
  undo: "Undo",
  select: "Select text with the mouse",
  suspend: "Suspend",
  keys: "Keys",
  title: "Help",
  commands: "Commands",
  planTip: "Look first, and propose a plan",
  attachTip: "See every session on this machine",
  modeTip: "Change what runs without asking",
});
