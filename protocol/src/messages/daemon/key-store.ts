import { defineMessages } from "../message.ts";

export const keyMessages = defineMessages("daemon.key-store", {
  noBus: "there is no D-Bus session",
  noAnswer: "it gave no answer in {seconds} s",
  notKept: "it did not keep the key",
  unreadable:
    "The key for {provider} is in the OS key store, which is locked or out of reach ({cause})",
  unlock: "Unlock it, or save the key again. {how}",
  gone: "The key for {provider} is no longer in the OS key store",
  refused: "The key was refused, so nothing was saved. {cause}",
  untried: "The key could not be tried, and was saved as it is. {cause}",
  inFile: "The OS key store is locked or out of reach ({cause}), so the key is in {path}.",
  leftInStore:
    "Orca no longer uses the key, but could not delete it from the OS key store ({cause}). Its entry there is under Orca.",
});
