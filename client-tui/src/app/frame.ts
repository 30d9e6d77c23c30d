// What is on the screen: the transcript, and under it a panel or the composer.
import { texts } from "#protocol/messages/tui/screen";
import type { Size } from "../terminal/display.ts";
import type { PlainLog } from "../terminal/plain.ts";
import { type Line, faint, indent, muted, span, spread, wrap } from "../text/styled.ts";
import { banner } from "./banner.ts";
import type { Screen } from "./screen.ts";
import { SPINNER_MS, activityRow, statusRows } from "./status.ts";

/** A panel leaves this many rows of the transcript in sight, where the screen is tall enough. */
const GLIMPSE_ROWS = 4;

export interface Frame {
  rows: Line[];
  /** In how many milliseconds it changes by itself. */
  staleIn?: number;
  /** It shows a request that takes no keys yet. */
  isPassing?: boolean;
}

function toastRows({ toast }: Screen, width: number): Line[] {
  return toast
    ? indent(wrap([span(toast.text, { color: toast.color })], width - 3).slice(0, 4))
    : [];
}

/** The open panel or request, if there is one, with any message under it. */
function panelFrame(app: Screen, size: Size): Frame | undefined {
  const toast = toastRows(app, size.width);
  const top = app.panels.at(-1);
  const glimpse = top?.fullScreen || size.height < 26 ? 0 : GLIMPSE_ROWS;
  const height = size.height - toast.length - glimpse;
  const shown = app.requests.current();
  if (top) {
    const waits = shown !== undefined;
    const below = [
      ...toast,
      ...(waits ? [[span(`  ◆ ${shown.request.summary}`, { color: "warning" })]] : []),
    ];
    return { rows: [...top.render({ ...size, height: height - Number(waits) }), ...below] };
  }
  if (!shown) return undefined;
  if (shown.isArmed) return { rows: [...shown.panel.render({ ...size, height }), ...toast] };
  const composer = app.composer.rows({ ...size, height: 3 });
  const waiting = shown.panel
    .render({ ...size, height: height - composer.length })
    .map((row) => row.map(({ text }) => muted(text)));
  return { rows: [...waiting, ...composer, ...toast], isPassing: true };
}

function composerFrame(app: Screen, { width, height }: Size): Frame {
  const { context, composer } = app;
  const activity = context && app.isConnected ? activityRow(context, width) : undefined;
  const dock = context ? app.extensions.flatMap((each) => each.dock?.(context, width) ?? []) : [];
  const menu = composer.menu.rows(width, Math.min(8, height >> 2));
  const status = context ? indent(statusRows(context, width - 3)) : [[]];
  const input = composer.rows({ width, height: Math.max(1, Math.floor(height / 3)) });
  const above = [
    ...(activity ? [activity] : []),
    ...dock.slice(0, height >> 2),
    ...toastRows(app, width),
  ];
  return {
    rows: [...above, ...input, ...(menu.length > 0 ? menu : status)],
    staleIn: activity && (app.terminal.isFocused === false ? 10 * SPINNER_MS : SPINNER_MS),
  };
}

export function fullFrame(app: Screen, size: Size): Frame {
  const { rows, staleIn } = panelFrame(app, size) ?? composerFrame(app, size);
  const bottom = rows.slice(-size.height);
  const height = size.height - bottom.length - 1;
  if (height < 0) return { rows: bottom, staleIn };
  const viewport = app.session?.viewport;
  if (!viewport) {
    const head = [...banner(app.options.install.build.version, app.options.cwd), []];
    const length = app.panels.length > 0 ? Math.min(head.length, height + 1) : height + 1;
    const top = Array.from({ length }, (_, row) => (length >= head.length && head[row]) || []);
    return { rows: [...top, ...bottom], staleIn };
  }
  const { context } = app;
  const tail = app.extensions.flatMap((each) => {
    const part = (context && each.tail?.(context, size.width)) ?? [];
    return part.length > 0 ? [[], ...part] : [];
  });
  const transcript = viewport.rows({ ...size, height }, tail);
  const gap = viewport.isScrolled
    ? spread(
        [],
        [muted(`↓ ${texts.moreBelow()}`), faint(` · ${texts.endToFollow()}`)],
        size.width - 1,
      )
    : [];
  return { rows: [...transcript, gap, ...bottom], staleIn };
}

/** Appends what has finished to the log. Nothing in the frame moves by itself. */
export function plainFrame(app: Screen, size: Size, log: PlainLog): Frame {
  const { context, composer } = app;
  const roomy = { width: size.width, height: 500 };
  log.append(context?.session.viewport.takeSettled(roomy) ?? []);
  const panel = panelFrame(app, roomy);
  if (panel) return panel.isPassing ? { rows: [] } : panel;
  if (!context) return { rows: [] };
  const { mode, model, effort } = context.session.state.settings;
  log.announce(texts.plainSettings({ folder: context.session.state.cwd, mode, model, effort }));
  return {
    rows: [
      [span(context.session.isBusy ? texts.plainWorking() : texts.plainReady())],
      ...toastRows(app, size.width),
      ...composer.menu.rows(size.width, 5),
      ...composer.rows({ width: size.width, height: 1 }),
    ],
  };
}
