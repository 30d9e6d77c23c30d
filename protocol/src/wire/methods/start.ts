import Type from "typebox";
import { Nothing, flag, method, optional, text } from "../schema.ts";

export const startMethods = {
  "folder/browse": method(
    "The folders in any folder of the daemon's machine, by name, for choosing a project.",
    { path: text("Absolute, or from the user's home, which `~` also names") },
    Type.Object({
      path: text("The folder's real path"),
      parent: optional(text("Absent at the top")),
      folders: Type.Array(Type.Object({ name: text(), isRepository: flag() })),
      truncated: flag("It has more than 5,000 folders, and the rest are left out"),
    }),
  ),
  "session/deleteIfUnused": method(
    "Has a session deleted once it has had no client for 10 seconds, unless it has been used or named by then.",
    { sessionId: text() },
    Nothing,
  ),
};
