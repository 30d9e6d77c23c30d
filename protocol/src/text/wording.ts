// Small pieces of text that the daemon and its clients both write.
import { amounts } from "../messages/common/amounts.ts";

/** How long ago a time was, as in "5m ago". */
export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return amounts.justNow();
  if (minutes < 60) return amounts.minutesAgo({ minutes });
  return minutes < 48 * 60
    ? amounts.hoursAgo({ hours: Math.floor(minutes / 60) })
    : amounts.daysAgo({ days: Math.floor(minutes / 1440) });
}

/** As in "1 file" and "2 files", for what the model reads. A person gets an entry of the catalogue. */
export const plural = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A price as it is listed, as in "$0.60" and "$0.003". */
export const dollars = (amount: number): string =>
  `$${amount.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 6 })}`;

/** The first `length` characters, and an ellipsis if there were more. */
export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** A code block whose fence is longer than any run of backticks in it. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A prompt or a note of Orca's own, without the lines that its `forModel` names. */
export const withoutLines = (text: string, lines: string[] = []): string =>
  text
    .split("\n")
    .filter((line) => !lines.includes(line))
    .join("\n");
