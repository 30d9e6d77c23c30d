// Figures and advice, as every client words them.
import { amounts } from "../messages/common/amounts.ts";
import type { Usage } from "../wire/shapes.ts";

/** What a colour means. Each client has its own shades. */
export type Tone = "accent" | "muted" | "faint" | "success" | "warning" | "danger";

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return amounts.seconds({ seconds });
  return minutes < 60
    ? amounts.minutes({ minutes, seconds: seconds % 60 })
    : amounts.hours({ hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

export function tokens(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950
    ? amounts.thousands({ count: Number((count / 1e3).toFixed(1)) })
    : amounts.millions({ count: Number((count / 1e6).toFixed(2)) });
}

/** A model without a price never passes for a free one. */
export function cost({ estimatedCostUsd: usd, unpriced }: Usage): string {
  if (unpriced && usd === 0) return amounts.costUnknown();
  if (usd > 0 && usd < 0.0001 && !unpriced) return "<$0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}${unpriced ? "+" : ""}`;
}

export const percent = (part: number, whole: number): string =>
  amounts.percent({ percent: whole > 0 ? Math.round((100 * Math.max(0, part)) / whole) : 0 });

/**
 * Advice names shell commands, two of which need no other terminal inside a client.
 * Only their code spans are read, so the words around them may be in any language.
 */
export const withSlashCommands = (advice: string): string =>
  advice.replaceAll(/`orca login( [\w-]+)?`/g, "/login$1").replaceAll("`orca trust add`", "/trust");
