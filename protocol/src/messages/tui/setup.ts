// The first run: a provider and its key, and a mode.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.setup", {
  modeBody:
    "New sessions start in this mode. Shift+Tab changes it for one session, and /config changes the default.",
  modeTitle: "Choose a default mode",
  providerTitle: "Choose a provider",
  needsNoKey: "needs no key",
  askingForModels: "Asking {provider} for its models",
  modelTitle: "Choose a model",
  typeModel: "Type the model's name.",
});
