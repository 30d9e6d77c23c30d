// The app's settings of providers, rules and trust.
import { defineTexts } from "../message.ts";

export const providerTexts = defineTexts("app.settings-access", {
  title: "Providers and keys",
  hint: "A key is tried before it is saved, and is never shown again.",
  saved: "Key saved",
  from: "Key from {source}",
  needsNone: "Needs no key",
  addKey: "Add key",
  addKeyFor: "Add key for {name}",
  replaceKey: "Replace the key",
  removeKey: "Remove the key",
  removeTitle: "Remove the key for {name}?",
  removeBody: "Sessions that use its models stop working until it has a key again.",
  keyTitle: "Key for {name}",
  key: "API key",
  overridden: "{source} is set, and is used before a saved key.",
  tryAndSave: "Try and save",
  savedInFile: "Saved the key for {name} in {path}.",
  test: "Test the connection",
  testing: "Asking {name} for its models…",
  works: "{name} answers, and offers {count, plural, one {# model} other {# models}}.",
});

export const ruleTexts = defineTexts("app.settings-access", {
  title: "Rules",
  hint: "The strictest rule that matches a call wins.",
  none: 'There are no rules. Add one here, or answer an approval with "Always".',
  add: "Add a rule",
  decision: "Decision",
  allow: "Allow",
  allowOutside: "Allow outside the sandbox",
  prompt: "Ask",
  deny: "Deny",
  tool: "Tool",
  otherTool: "Another tool…",
  toolName: "The tool's name",
  toolHint: "mcp__NAME covers all of a server's tools.",
  pattern: "Pattern",
  patternHint: "A command such as git push *, or paths such as payroll/**. Empty is every call.",
  onlyHere: "Only in {project}",
  everywhere: "Everywhere",
  fromProject: "From this project's own config",
  inFolder: "In {folder}",
});

export const trustTexts = defineTexts("app.settings-access", {
  title: "Trusted folders",
  hint: "A trusted project's own config, hooks, tools, plugins and MCP servers load.",
  none: "You have decided on no folder yet. Choose a project above to trust it.",
  trustProject: "Trust {name}",
  trustTitle: "Trust {folder}?",
  trustBody: "Its own config and extensions will load. Trust only what you have read or wrote.",
  trustBodyWithRuns:
    "Its own config and extensions will load, and these will run outside the sandbox:\n\n{runs}",
  trust: "Trust",
  distrust: "Mark as untrusted",
  forget: "Forget the decision",
  forgetTitle: "Forget the decision on {folder}?",
});
