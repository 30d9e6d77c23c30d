// How an MCP server stands, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const serverStatuses = defineTexts("common.states.server", {
  connected: "connected",
  connecting: "connecting…",
  stopped: "stopped",
  disabled: "disabled",
  "needs-login": "needs a login",
  failed: "failed",
});
