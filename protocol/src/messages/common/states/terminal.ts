// How a terminal stands, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const terminalStatuses = defineTexts("common.states.terminal", {
  running: "running",
  exited: "exited",
  lost: "lost",
});
