import { expect } from "chai";
import { cronOf, scheduleOf, scheduleText } from "./schedule.ts";

describe("a schedule", () => {
  it("is said in words where they are exact", () => {
    const said = {
      "@hourly": "Every hour",
      "5 0 * * *": "Every day at 00:05",
      "0 9 * * MON-fri": "Weekdays at 09:00",
      "30 17 * * sun": "Every Sunday at 17:30",
      "@monthly": "On day 1 of each month at 00:00",
    };
    for (const [cron, text] of Object.entries(said)) {
      expect(scheduleText(cron)).to.equal(text);
      expect(scheduleText(cronOf(scheduleOf(cron)))).to.equal(text);
    }
  });

  it("comes through a form unchanged where they are not", () => {
    const others = [
      "15 * * * *",
      "0 9 31 * *",
      "0 9 1 * 1",
      "0 0 9 * * *",
      "0 9 * jan *",
      "0 25 * * *",
    ];
    for (const cron of others)
      expect([scheduleText(cron), cronOf(scheduleOf(cron))]).to.deep.equal([cron, cron]);
  });
});
