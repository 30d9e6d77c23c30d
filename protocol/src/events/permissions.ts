import Type from "typebox";
import { optional, storedEvent, text } from "../schema.ts";

export const permissionEvents = {
  "permission.granted": storedEvent("An approval holds for the rest of the session.", {
    tool: text(),
    call: optional(text("A digest of the one call that may be repeated")),
    kinds: optional(Type.Array(text(), { description: "What the tool no longer asks about" })),
  }),
  "secrets.read": storedEvent("A call came upon a file's secrets, so network tools now ask.", {}),
};
