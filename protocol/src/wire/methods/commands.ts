import Type from "typebox";
import { flag, method, oneOf, optional, text } from "../schema.ts";
import { folderParams } from "./folder-params.ts";

const SlashCommand = Type.Object({
  name: text("Without the slash"),
  kind: oneOf("skill", "mcp-prompt", "workflow"),
  description: text(),
  takes: optional(text("Its arguments, as in `<city> [state]`")),
  prompt: optional(text("To run it, send this as a prompt, then a space and the arguments")),
  workflow: optional(text("To run it, give this `name` to `workflow/run`, with `args` as JSON")),
});

export const commandMethods = {
  "command/list": method(
    "The slash commands that a folder adds: skills but for the built-in ones, saved workflows, and the prompts of connected MCP servers.",
    {
      ...folderParams,
      sessionId: optional(text("Lists those that this session can run")),
      start: optional(flag("Start the stopped MCP servers in the background")),
    },
    Type.Object({ commands: Type.Array(SlashCommand) }),
  ),
};
