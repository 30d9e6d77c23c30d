import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.models", {
  providerHelp: "Ask only this provider, such as ollama",

  modelsEmpty: "No provider listed a model.",
  default: "{name} (default)",
  yes: "yes",
  no: "no",
  keyless: "Without a key: {providers}. `orca login PROVIDER` saves one.",
});
