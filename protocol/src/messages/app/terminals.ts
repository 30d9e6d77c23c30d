// Terminals and running commands in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.terminals", {
  commands: "Commands",
  none: "No terminals or commands",
  noneHint: "A shell that you open keeps running when you close the app.",
  noFolderHint: "Open a folder first, and a shell can start there.",
  back: "All terminals",
  gone: "This terminal is closed",
  goneHint: "Go back to see the others, or to open a new shell.",
  interrupt: "Send Ctrl+C",
  close: "Close terminal",
  closeTitle: "Close {name}?",
  closeBody: "All that runs in it is stopped, and its output is deleted.",
  stopTitle: "Stop this command?",
  input: "Terminal input. Ctrl+] or F6 leaves it.",
  leaveHint: "Ctrl+] or F6 leaves the terminal",
  ended: "It has ended, and takes no more input.",
  screenReader: "Screen reader mode",
  keysLost: "The connection dropped, so your last keys may not have arrived.",
  noOutput: "It has printed nothing.",
  noInput: "This command has no terminal, so it takes no input.",
  openOutput: "Show its output",
  moreRunning: "{count, plural, one {# more command} other {# more commands}}",
});
