import Type from "typebox";
import { count, method, text } from "../schema.ts";

export const ticketMethods = {
  "daemon/ticket": method(
    "A ticket that `initialize` takes once in place of the token, within a minute. It may go in a URL.",
    {},
    Type.Object({ ticket: text(), expiresAt: count() }),
  ),
};
