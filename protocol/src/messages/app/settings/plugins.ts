import { defineTexts } from "../../message.ts";

export const pluginTexts = defineTexts("app.settings.plugins", {
  hint: "A plugin brings skills, hooks and MCP servers together.",
  none: "No plugins yet",
  noneHint: "Install one from a folder or a git repository.",
  install: "Install",
  installTitle: "Install a plugin",
  source: "Folder or git URL",
  warning: "A plugin's hooks and servers run outside the sandbox. Install only what you trust.",
  replace: "Replace an installed one of the same name",
  installed: "Installed {name}.",
  contents:
    "{skills, plural, one {# skill} other {# skills}}, {hooks, plural, one {# hook} other {# hooks}}, {servers, plural, one {# server} other {# servers}}",
  removeBody: "Its skills, hooks and servers go. Its data is kept.",
});
