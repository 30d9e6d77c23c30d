import Type from "typebox";
import { Nothing, flag, method, optional, text } from "../schema.ts";
import { folderParams } from "./folder-params.ts";

const skill = { ...folderParams, id: text() };

export const skillMethods = {
  "skills/enable": method(
    "Switches a skill on or off, in the user's config.toml.",
    { ...skill, enabled: flag() },
    Nothing,
  ),
  "skills/read": method(
    "A skill as its file has it, with its front matter.",
    skill,
    Type.Object({ text: text() }),
  ),
  "skills/save": method(
    "Checks a skill and writes it to the Orca home. It may take the id, and so the place, of a built-in one.",
    {
      ...skill,
      text: text(),
      replaces: optional(
        text("To change a skill of the user's: what `skills/read` gave, which must still hold"),
      ),
    },
    Type.Object({ path: text() }),
  ),
  "skills/remove": method(
    "Deletes a skill of the user's. Other files in its folder stay.",
    skill,
    Nothing,
  ),
};
