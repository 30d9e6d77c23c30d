import { defineTexts } from "../message.ts";

export const keyStoreTexts = defineTexts("common.key-store", {
  trying: "Trying the key with {provider}",
  savedInKeyStore: "Saved the key for {provider} in the OS key store.",
});
