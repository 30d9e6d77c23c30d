// Choosing a model and its effort.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.model-choice", {
  low: "Fastest and cheapest",
  high: "Thinks before most steps",
  max: "Thinks for as long as it needs",
  unknownEffort: "The efforts are low, high and max.",
  window: "{window} context",
  windowAndPrice: "{window} context · {input} in, {output} out",
  sessionOnly: "Changed for this session only: {failure}",
  saved: "Changed, and saved for new sessions.",
});
