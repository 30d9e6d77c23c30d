import Type from "typebox";
import { count, flag, method, oneOf, optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";
import { folderParams } from "./folder-params.ts";

const env = optional(Environment);
const path = text("From the workspace, or absolute");
const Content = Type.Object({
  size: count("In bytes"),
  text: optional(text("With secrets masked. Absent for a binary file")),
  image: optional(text("A JPEG, PNG, GIF or WebP image in base64, unless it holds a known secret")),
});

export const fileMethods = {
  "file/read": method(
    "A file of the session's workspace, of up to 2 MiB. It refuses one that is hidden, or that a rule restricts.",
    { sessionId: text(), env, path },
    Content,
  ),
  "folder/list": method(
    "A folder of the workspace that `cwd` is in, by name. What `file/read` would refuse as restricted is left out.",
    {
      ...folderParams,
      path: optional(text("From the workspace, or absolute. `cwd` when absent")),
    },
    Type.Object({
      path: text("The folder's real path"),
      entries: Type.Array(
        Type.Object({ name: text(), kind: oneOf("file", "folder", "link", "other") }),
      ),
      truncated: flag("It has more than 5,000 entries, and the rest are left out"),
    }),
  ),
  "changes/read": method(
    "Both sides of a file that `changes/diff` lists, whole, under the limits of `file/read`.",
    { sessionId: text(), env, of: optional(oneOf("session", "turn", "unreviewed")), path },
    Type.Object({ before: optional(Content), after: optional(Content) }),
  ),
};
