import Type from "typebox";
import { flag, optional, storedEvent, text } from "../schema.ts";

export const permissionEvents = {
  "permission.granted": storedEvent("An approval holds for the rest of the session.", {
    tool: text(),
    call: optional(text("A digest of the one call that may be repeated")),
    leavesSandbox: optional(flag("That one call may run outside the sandbox")),
    hosts: optional(Type.Array(text(), { description: "What every command may now reach" })),
    kinds: optional(Type.Array(text(), { description: "What the tool no longer asks about" })),
  }),
  "secrets.read": storedEvent("A call came upon a file's secrets, so network tools now ask.", {}),
};
