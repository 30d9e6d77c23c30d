// The app's shared controls and states.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.ui", {
  ok: "OK",
  close: "Close",
  dismiss: "Dismiss",
  loading: "Loading…",
  failed: "That did not work",
  retry: "Try again",
  noMatch: "Nothing matches. Try fewer letters.",
  partMissing: "This part of the app did not load. Check that Orca is running.",
});
