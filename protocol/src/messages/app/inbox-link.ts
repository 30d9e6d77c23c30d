// The ways to the app's inbox.
import { defineTexts } from "../message.ts";

export const linkTexts = defineTexts("app.inboxLink", {
  inbox: "Inbox",
  counted: "({count}) {title}",
});
