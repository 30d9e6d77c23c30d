// How messages are put together. Each joins two parts, and a longer list nests them.
import { defineMessages } from "../message.ts";

export const listMessages = defineMessages("daemon.lists", {
  sentences: "{first} {second}",
  lines: "{first}\n{second}",
  items: "{first}, {second}",
  clauses: "{first}; {second}",
  and: "{first} and {second}",
  commaAnd: "{first}, and {second}",
  andMore: "{names} and {count} more",
  itemsAndMore: "{names}, and {count} more",
  clausesAndMore: "{names}; and {count} more",
});
