// Counts, times and costs that stand alone.
import { defineTexts } from "../message.ts";

export const amounts = defineTexts("common.amounts", {
  justNow: "just now",
  minutesAgo: "{minutes}m ago",
  hoursAgo: "{hours}h ago",
  daysAgo: "{days}d ago",
  seconds: "{seconds}s",
  minutes: "{minutes}m {seconds}s",
  hours: "{hours}h {minutes}m",
  thousands: "{count}k",
  millions: "{count}M",
  costUnknown: "cost unknown",
  percent: "{percent}%",
  lines: "{count, plural, one {# line} other {# lines}}",
  tokens: "{count} tokens",
  tokensOf: "{used} of {limit} tokens",
  exitCode: "exit {code}",
  done: "{done} of {count} done",
});
