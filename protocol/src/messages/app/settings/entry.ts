import { defineTexts } from "../../message.ts";

export const entryTexts = defineTexts("app.settings.entry", {
  title: "Settings",
  section: "Settings: {section}",
  saved: "Saved {key}.",
});
