// Settings, keys and models. The efforts' names are typed, and stay as they are.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.settings", {
  keyBody:
    "Paste your {provider} API key. It is tried, and then saved in the OS key store or in a file that only you can read.",
  keyTitle: "Enter an API key",
  keySaved: "The key is saved.",
  overridden: "Saved, but the environment or the project's config overrides it here.",
  title: "Settings",
  savedIn: "Saved in {path}. Set any other key with /config KEY VALUE.",
  usage: "Usage: /config KEY VALUE, as in /config theme light",
  saved: "Saved {key}.",
  vimOn: "Vim keys are on.",
  vimOff: "Vim keys are off.",
  on: "on",
  off: "off",
});
