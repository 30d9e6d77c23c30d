// The ways to the app's inbox.
import { defineTexts } from "../message.ts";

export const linkTexts = defineTexts("app.inbox-link", {
  inbox: "Inbox",
  counted: "({count}) {title}",
});
