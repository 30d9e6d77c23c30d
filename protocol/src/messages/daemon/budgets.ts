// Budgets that are spent, and their units.
import { defineMessages } from "../message.ts";

export const budgetMessages = defineMessages("daemon.budgets", {
  dailyCapShort:
    "The daily cap of ${limit} has {left} left, and the next request needs {needed}. All sessions have used ${used} today. Wait for midnight, or raise daily_cost_usd under [budget].",
  dailyCapSpent:
    "The daily cap of ${limit} is spent. All sessions have used ${used} today. Wait for midnight, or raise daily_cost_usd under [budget].",
  requests: "{count, plural, one {# model request} other {# model requests}}",
  toolCalls: "{count, plural, one {# tool call} other {# tool calls}}",
  dollars: "{count, plural, one {# US dollar} other {# US dollars}}",
  tokens: "{count, plural, one {# token} other {# tokens}}",
  milliseconds: "{count, plural, one {# millisecond} other {# milliseconds}}",
  short: "The budget of {budget} has {left} left, and the next request needs {needed}.",
  spent: "The budget of {budget} is spent.",
});
