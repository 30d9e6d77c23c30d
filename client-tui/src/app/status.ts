import { basename } from "node:path";
import { type Mode, cost, duration, percent, statusOf, tokens } from "#protocol";
import { amounts } from "#protocol/messages/common/amounts";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { texts } from "#protocol/messages/tui/screen";
import {
  type Line,
  accent,
  faint,
  fit,
  muted,
  packed,
  span,
  spread,
  widthOf,
} from "../text/styled.ts";
import type { Color } from "../text/theme.ts";
import type { Context } from "./extension.ts";
import type { OpenSession } from "./session.ts";

export const SPINNER_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

const modeColors: Record<Mode, Color> = {
  plan: "blue",
  suggest: "success",
  "auto-edit": "violet",
  "full-auto": "danger",
};

/** Mode, model, usage and the extensions' parts. */
export function statusRows(context: Context, width: number): Line[] {
  const { settings, usage, context: window } = context.session.state;
  const left = window ? window.limitTokens - window.usedTokens : 1;
  const limit = window?.limitTokens ?? 1;
  const identity = [
    [span(settings.mode, { color: modeColors[settings.mode] })],
    [muted(settings.model), faint(` ${settings.effort}`)],
  ];
  const figures = [
    [
      span(conversationTexts.contextLeft({ percent: percent(left, limit) }), {
        color: left < limit * 0.15 ? "warning" : "muted",
      }),
    ],
    [muted(cost(usage))],
    ...(usage.inputTokens > 0
      ? [[muted(texts.cached({ percent: percent(usage.cacheTokens, usage.inputTokens) }))]]
      : []),
  ];
  const work = context.app.extensions
    .map((each) => each.status?.(context))
    .filter((part) => part !== undefined);
  const rows = packed([...identity, ...figures, ...work], width);
  const hint = [faint(texts.keysHint())];
  return rows.map((row, index) =>
    index === 0 && widthOf([...row, ...hint]) + 2 <= width ? spread(row, hint, width) : row,
  );
}

/** Tells tabs apart, and shows which of them work or wait. */
export function windowTitle(session: OpenSession | undefined): string {
  if (!session) return "Orca";
  const marks = { waiting: "◆ ", running: "● ", interrupted: "◇ ", idle: "" };
  const name = session.state.title || basename(session.state.cwd);
  return [marks[statusOf(session.state)] + name, "Orca"].join(" · ");
}

const spinning = (label: string): Line => [
  accent(`${SPINNER.charAt(Math.floor(Date.now() / SPINNER_MS) % SPINNER.length)} ${label}`),
];

/** What a slash command waits for, or what the turn does while it is not waiting for the user. */
export function activityRow({ app, session }: Context, width: number): Line | undefined {
  const { turn } = session.state;
  if (app.waitingFor) return spinning(app.waitingFor);
  if (!turn || statusOf(session.state) !== "running") return undefined;
  const now = Date.now();
  const { outputTokens } = turn.usage;
  const facts = [
    duration(now - turn.startedAt),
    ...(outputTokens > 0 && width >= 70 ? [amounts.tokens({ count: tokens(outputTokens) })] : []),
    texts.interruptHint(),
  ];
  const trailer = [muted(`  ${facts.join(" · ")}`)];
  return [...fit(spinning(session.activity), width - widthOf(trailer)), ...trailer];
}
