// Tokens and cost by role and day, in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.usage", {
  title: "Usage",
  hint: "Of all sessions on this machine. Costs are estimates, from list prices.",
  none: "Nothing was used in these days",
  noneHint: "Send a prompt, or choose a longer period.",
  period: "Period",
  days: "{days} days",
  measure: "Show",
  cost: "Cost",
  tokens: "Tokens",
  cached: "Read from cache",
  today: "Today",
  requests: "Requests",
  role: "Role",
  model: "Model",
  day: "Day",
  byRole: "By role and model",
  byDay: "By day and role",
  chart: "{measure} by day and role. The tables below have the figures.",
  bar: "{day}, {role}: {amount}",
  noPrice: "price unknown",
  unpriced: "Some tokens have no known price, so the real cost is higher than shown.",
  setPrices: "Set prices",
  roleName:
    "{role, select, main {main} subagent {subagents} light {light} fallback {fallback} vision {vision} supervisor {supervisor} compaction {compaction} memory {memory} recap {recaps} side {side questions} other {{role}}}",
});
