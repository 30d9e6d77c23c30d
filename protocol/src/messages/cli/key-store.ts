import { defineTexts } from "../message.ts";

export const keyStoreTexts = defineTexts("cli.keyStore", {
  savedInKeyStore: "Saved the key for {provider} in the OS key store.",
});
