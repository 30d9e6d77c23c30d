import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.login", {
  providerHelp: "deepseek by default",
  removeHelp: "Remove the saved key instead",

  tooLong: "The input is too long to be a key. Nothing was saved.",
  unknownProvider:
    "Name a provider that takes a key: {providers}. The key is asked for, or read from stdin.",
  removed: "Removed the saved key for {provider}.",
  notSaved: "No key is saved for {provider}.",
  prompt: "API key for {provider} (not shown):",
  saved: "Saved the key for {provider} in {path}.",
  overridden: "{variable} is set, and is used before the saved key.",
});
