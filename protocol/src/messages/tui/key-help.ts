// What the keys do that no command stands for, as the help lists them.
import { defineTexts } from "../message.ts";

export const keyHelp = defineTexts("tui.key-help", {
  cancel: "Clear the draft or interrupt; twice, quit",
  editQueued: "Edit the last queued prompt",
  listKeys: "List every key",
  expandLatest: "Expand the latest folded output, or fold it again",
  expandAll: "Expand or fold everything (also alt+o)",
  pageUp: "Scroll back a page",
  pageDown: "Scroll on a page",
  scrollUp: "Scroll back, as the wheel does",
  scrollDown: "Scroll on",
  toStart: "Go to the start of the conversation",
  follow: "Follow the end again",
  interrupt: "Interrupt the turn",
  steer: "Steer the running turn",
  nextMode: "Next mode",
  rewind: "Twice, between turns: rewind",
  pasteImage: "Attach the image on the clipboard",
});
