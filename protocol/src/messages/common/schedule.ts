// When an automation runs.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.schedule", {
  hourly: "Every hour",
  daily: "Every day at {time}",
  weekdays: "Weekdays at {time}",
  weekly: "Every {weekday} at {time}",
  monthly: "On day {day} of each month at {time}",
  weekday:
    "{weekday, select, 0 {Sunday} 1 {Monday} 2 {Tuesday} 3 {Wednesday} 4 {Thursday} 5 {Friday} other {Saturday}}",
});
