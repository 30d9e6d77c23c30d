// The common cron schedules, as a person picks and reads them.
import { texts } from "../messages/common/schedule.ts";

export const repeats = ["hourly", "daily", "weekdays", "weekly", "monthly", "custom"] as const;

/** Every field has a value, so that a form keeps them while `repeat` changes. */
export interface Schedule {
  repeat: (typeof repeats)[number];
  /** As in "09:30". */
  time: string;
  /** 0 is Sunday. */
  weekday: number;
  day: number;
  /** For `custom`. */
  cron: string;
}

/** Every month has the days up to this one. */
export const LAST_COMMON_DAY = 28;
const dayNames = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const named: Record<string, string> = {
  "@hourly": "0 * * * *",
  "@daily": "0 0 * * *",
  "@weekly": "0 0 * * 0",
  "@monthly": "0 0 1 * *",
};

export function cronOf({ repeat, time, weekday, day, cron }: Schedule): string {
  if (repeat === "custom") return cron.trim();
  if (repeat === "hourly") return "0 * * * *";
  const [hour, minute] = time.split(":").map(Number);
  const days = {
    daily: "* * *",
    weekdays: "* * 1-5",
    weekly: `* * ${weekday}`,
    monthly: `${day} * *`,
  };
  return `${minute} ${hour} ${days[repeat]}`;
}

/** A schedule that the fields cannot say exactly is `custom`. */
export function scheduleOf(cron: string): Schedule {
  const plain = (named[cron] ?? cron)
    .toLowerCase()
    .replaceAll(/[a-z]+/g, (name) =>
      dayNames.includes(name) ? `${dayNames.indexOf(name)}` : name,
    );
  const [minute = "", hour = "", day = "", , weekday = ""] = plain.split(" ");
  const upTo = (text: string, most: number) =>
    /^\d+$/.test(text) && Number(text) <= most ? Number(text) : undefined;
  const fields = {
    time: [upTo(hour, 23) ?? 9, upTo(minute, 59) ?? 0]
      .map((part) => String(part).padStart(2, "0"))
      .join(":"),
    weekday: upTo(weekday, 6) ?? 1,
    day: upTo(day, LAST_COMMON_DAY) || 1,
    cron,
  };
  const repeat = repeats.find((each) => cronOf({ ...fields, repeat: each }) === plain);
  return { ...fields, repeat: repeat ?? "custom" };
}

export const weekdayName = (weekday: number): string => texts.weekday({ weekday });

export function scheduleText(cron: string): string {
  const { repeat, time, weekday, day } = scheduleOf(cron);
  return repeat === "custom" ? cron : texts[repeat]({ time, day, weekday: weekdayName(weekday) });
}
