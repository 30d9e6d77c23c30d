// Where a skill, a server, a plugin or a fact comes from, as labels.
import { defineTexts } from "../message.ts";

export const origins = defineTexts("cli.origins", {
  "built-in": "built-in",
  client: "client",
  plugin: "plugin",
  project: "project",
  user: "user",
});
