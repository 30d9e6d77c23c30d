import { flag, storedEvent, text } from "../schema.ts";

export const fileEvents = {
  "file.seen": storedEvent("The content of a file as the model last read or wrote it.", {
    path: text(),
    digest: text(),
  }),
  "instructions.loaded": storedEvent("The model was given an instruction file.", {
    path: text(),
    digest: text(),
    late: flag("It came as a message, after the system prompt was frozen"),
  }),
};
