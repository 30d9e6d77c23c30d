// How a session stands, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const sessionStatuses = defineTexts("common.states.session", {
  waiting: "needs you",
  interrupted: "cut off",
  running: "running",
  idle: "idle",
});
