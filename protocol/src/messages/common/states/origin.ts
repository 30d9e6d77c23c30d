// Where a skill or a server was defined, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const origins = defineTexts("common.states.origin", {
  "built-in": "built-in",
  client: "client",
  plugin: "plugin",
  user: "user",
  project: "project",
});
