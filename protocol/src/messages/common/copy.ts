// What `/copy` asks and answers.
import { defineTexts } from "../message.ts";

export const copyTexts = defineTexts("common.copy", {
  noCodeBlock: "The recent replies hold no code block.",
  copyCodeTitle: "Copy a code block",
  copyUsage: "Usage: /copy [N] for the Nth latest reply, or /copy code",
  noReply: "There is no reply to copy yet.",
  earliestReply: "The earliest reply is number {number}.",
  plainText: "text",
  copiedCode: "Copied the code block.",
  copiedReply: "Copied the reply.",
});
