import Type, { type Static } from "typebox";
import { count, flag, method, oneOf, optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";

const scope = oneOf("project", "user");

const Fact = Type.Object({
  id: text(),
  scope,
  text: text(),
  learned: flag("Orca drew it from a turn; the user did not write it"),
  createdAt: count(),
});
export type Fact = Static<typeof Fact>;

const cwd = text("A folder of the project");

export const memoryMethods = {
  "memory/add": method(
    "Remembers a fact for the project (the default) or for the user, with secrets masked.",
    { cwd, text: text(), scope: optional(scope), env: optional(Environment) },
    Type.Object({ fact: Fact }),
  ),
  "memory/list": method(
    "The user's facts and the project's, oldest first.",
    { cwd },
    Type.Object({ facts: Type.Array(Fact) }),
  ),
  "memory/forget": method(
    "Deletes the fact with this id or unique prefix, or all the facts of a scope.",
    { cwd, id: optional(text()), all: optional(scope) },
    Type.Object({ forgotten: Type.Array(Fact) }),
  ),
};
