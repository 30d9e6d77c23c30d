// Automations in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.automations", {
  none: "No automations yet",
  noneHint:
    "Have Orca run a prompt on a schedule, such as a morning check of what failed overnight. Each result lands in your inbox.",
  edit: "Edit",
  editTitle: "Edit the automation",
  create: "Create",
  name: "Name",
  nameHint: "By default, the start of the prompt",
  repeat: "Repeat",
  repeats:
    "{repeat, select, hourly {Every hour} daily {Every day} weekdays {On weekdays} weekly {Every week} monthly {Every month} other {Custom}}",
  weekday: "On",
  day: "Day",
  time: "At",
  cron: "Cron schedule",
  cronHint: "Minute, hour, day, month and weekday, as in 0 9 * * mon-fri",
  zone: "Times are in {zone}. It runs while Orca is running.",
  inZone: "{schedule} ({zone})",
  verifier: "Check",
  verifierHint: "A command that must succeed before a run counts as done.",
  maxCost: "Most that a run may cost, in dollars",
  notACost: "Give the cost as a number above zero, such as 0.50.",
  noFolder: "Give the folder in which it is to run.",
  runNow: "Run now",
  next: "Next run {time}",
  never: "No run is due",
  runs: "Last run",
  earlierRuns: "{count, plural, one {# earlier run} other {# earlier runs}}",
  noRuns: "It has not run yet. Run now tries it at once.",
  succeeded: "succeeded",
  couldNotStart: "could not start",
  delete: "Delete",
  deleteTitle: "Delete {name}?",
  deleteBody: "It runs no more. The sessions of its runs stay.",
});
