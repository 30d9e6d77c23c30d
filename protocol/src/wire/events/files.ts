import { count, flag, optional, storedEvent, text } from "../schema.ts";

export const fileEvents = {
  "file.seen": storedEvent("The content of a file as the model last read or wrote it.", {
    path: text(),
    digest: text(),
    from: optional(count("If it saw only a part: the first line of that")),
    to: optional(count("The line after the part, unless that runs to the end")),
  }),
  "instructions.loaded": storedEvent("The model was given an instruction file.", {
    path: text(),
    digest: text(),
    late: flag("It came as a message, after the system prompt was frozen"),
  }),
};
