import { defineTexts } from "../../message.ts";

export const providerTexts = defineTexts("app.settings.providers", {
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
  overridden: "{source} is set, and is used before a saved key.",
  test: "Test the connection",
  testing: "Asking {name} for its models…",
  works: "{name} answers, and offers {count, plural, one {# model} other {# models}}.",
});
