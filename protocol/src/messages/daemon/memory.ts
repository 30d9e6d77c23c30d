// Remembered facts, and the search of sessions.
import { defineMessages } from "../message.ts";

export const memoryMessages = defineMessages("daemon.memory", {
  full: "The {scope} has {limit} facts already. Forget one first.",
  empty: "There is nothing to remember: the text is empty.",
  tooLong: "A fact may have at most {limit} characters. Put longer text in AGENTS.md or a skill.",
  notFound: 'No single fact has the id "{id}". See `orca memory list`.',
  noSearchWord: "Give a word to search for.",
});
