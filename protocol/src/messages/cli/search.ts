import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.search", {
  textHelp: "Words that one turn holds; the last may be a prefix",
  hereHelp: "Only the sessions of this workspace",
  limitHelp: "At most this many sessions (20; up to {max})",

  badLimit: "--limit takes a number from 1 to {max}.",
  noHits: "No session has a turn with all of these words.",
});
