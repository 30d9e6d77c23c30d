// Starting a session in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.start", {
  title: "New session",
  openFolder: "Open a folder",
  folderHint: "Give the full path of a project on this machine.",
  noFolder: "Choose a project",
  noFolderHint: "Orca works in a folder. Open one to start a session.",
});
