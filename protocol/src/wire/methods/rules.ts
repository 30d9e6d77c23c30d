import Type from "typebox";
import { Nothing, flag, method, oneOf, optional, text } from "../schema.ts";
import { folderParams } from "./folder-params.ts";

const rule = {
  tool: text(),
  pattern: optional(text()),
  folder: optional(text()),
  decision: oneOf("allow", "prompt", "deny"),
};

export const ruleMethods = {
  "rules/list": method(
    "The permission rules of the user's config.toml, then those of this folder's project.",
    folderParams,
    Type.Object({
      rules: Type.Array(
        Type.Object({
          id: text("Made from the rule's contents, so it does not shift when others go"),
          ...rule,
          escalate: optional(flag("Whether what it allows may leave the sandbox")),
          origin: oneOf("user", "project"),
          applies: flag("Whether it holds in this folder"),
        }),
      ),
    }),
  ),
  "rules/add": method(
    "Adds a rule to the user's config.toml, unless it is there.",
    rule,
    Type.Object({ id: text() }),
  ),
  "rules/remove": method("Removes a rule from the user's config.toml.", { id: text() }, Nothing),
};
