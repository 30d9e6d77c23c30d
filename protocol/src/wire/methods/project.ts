import Type from "typebox";
import { flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { folderParams } from "./folder-params.ts";

const problems = worded({
  problems: Type.Array(text(), { description: "The files that were skipped, and why" }),
});

export const projectMethods = {
  "files/search": method(
    "Fuzzy search of the files and folders under `cwd` that git does not ignore, for `@` mentions.",
    { ...folderParams, query: text(), limit: optional(Type.Integer({ minimum: 1, maximum: 200 })) },
    Type.Object({
      paths: Type.Array(text(), { description: "Best first, from `cwd`. A folder ends in `/`." }),
      partial: flag("The tree is too large, and only a part was searched"),
    }),
  ),
  "skills/list": method(
    "The skills of a new session in this folder. `$ID` in a prompt uses one.",
    folderParams,
    Type.Object({
      skills: Type.Array(
        Type.Object({
          id: text(),
          description: text(),
          origin: oneOf("built-in", "plugin", "user", "project"),
          path: optional(text()),
          enabled: flag(),
        }),
      ),
      ...problems,
    }),
  ),
  "instructions/list": method(
    "The instruction files that a new session in this folder starts with, in order.",
    {
      ...folderParams,
      sessionId: optional(text("Also those that this session has been given since")),
    },
    Type.Object({ files: Type.Array(Type.Object({ path: text() })), ...problems }),
  ),
};
