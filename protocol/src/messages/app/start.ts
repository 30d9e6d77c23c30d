// Starting a session in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.start", {
  title: "New session",
  openFolder: "Open a folder",
  trust: "Trust this folder…",
  setUpModel: "Set up a model",
});
