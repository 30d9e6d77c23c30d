import Type from "typebox";
import { Nothing, flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { folderParams } from "./folder-params.ts";

const contents = {
  name: text(),
  description: text(),
  version: optional(text()),
  path: text(),
  skills: Type.Array(text()),
  hooks: Type.Array(Type.Object({ event: text(), command: text() })),
  mcpServers: Type.Array(text()),
};

export const pluginMethods = {
  "plugins/list": method(
    "The installed plugins, and those of a trusted project.",
    folderParams,
    Type.Object({
      plugins: Type.Array(
        Type.Object({ ...contents, origin: oneOf("user", "project"), enabled: flag() }),
      ),
      ...worded({
        problems: Type.Array(text(), { description: "The plugins that were skipped, and why" }),
      }),
    }),
  ),
  "plugins/validate": method(
    "Checks a plugin's folder, and runs nothing. A fault is an error.",
    { path: text("Absolute") },
    Type.Object(contents),
  ),
  "plugins/install": method(
    "Validates a plugin, and copies it into the Orca home.",
    {
      ...folderParams,
      source: text("A folder, or the URL of a git repository"),
      link: optional(flag("Link to the folder, so that changes to it take effect")),
      replace: optional(flag("Replace an installed plugin of the same name")),
    },
    Type.Object(contents),
  ),
  "plugins/enable": method(
    "Switches a plugin on or off, from each session's next turn.",
    { ...folderParams, name: text(), enabled: flag() },
    Nothing,
  ),
  "plugins/uninstall": method(
    "Removes an installed plugin.",
    { name: text(), purge: optional(flag("Delete its data too")) },
    Type.Object({ keptData: optional(text("The folder of its data, if any is left")) }),
  ),
};
