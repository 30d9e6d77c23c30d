// What a settings form says of config.toml. Labels and helps go by key, with `*` for any entry.
import { defineMessages } from "../message.ts";

export const settingMessages = defineMessages("daemon.settings", {
  addEntry: "Add to {key}",
  providerInUse: "{key} still names a model of {name}. Change that first.",
  holdsHidden: "{key}: part of this value is hidden, since it is a secret. Type it in full.",
  badProviderName: "A provider's name may have letters, digits, dots, dashes and underscores.",
  badProviderUrl: "A provider's address must start with http:// or https://.",
  badKeyVariable:
    "api_key_env takes the name of a variable, such as ACME_API_KEY, and not the key.",
  badRuleTool: "A rule needs one tool's name, such as bash or mcp__tracker.",
  emptyRulePattern: "An empty pattern matches nothing. Leave it out to match every call.",
  badRuleFolder: "A rule's folder must be a full path, or start with ~.",
  offInProject: "{name} is switched off by the project or plugin itself. Change that in its file.",
});
