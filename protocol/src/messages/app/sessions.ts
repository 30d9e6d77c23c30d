// The app's list of sessions.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.sessions", {
  sessions: "Sessions",
  none: "Sessions that you start will be listed here.",
  running: "Working",
  waiting: "Needs you",
  interrupted: "Cut off",
  rename: "Rename",
  fork: "Fork",
});
