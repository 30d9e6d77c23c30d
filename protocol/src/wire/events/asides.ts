import { storedEvent, text } from "../schema.ts";

export const asideEvents = {
  "recap.written": storedEvent("Where the session stands, for the user. The model never sees it.", {
    text: text(),
  }),
};
