// The questions of an MCP server's form.
import { defineMessages } from "../message.ts";

export const formMessages = defineMessages("daemon.forms", {
  isDefault: "The default",
  leaveOut: "Leave it out",
  badAnswer: "The answer {fault}.",
  required: "is required",
  notAnOption: "must be one of the options",
  header: "MCP server",
  asks: 'The MCP server "{server}" asks: {message}',
  open: "Open {url}",
});
