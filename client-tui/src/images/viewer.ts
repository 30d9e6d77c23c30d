import { OrcaError, messageOf } from "#protocol";
import { texts } from "#protocol/messages/tui/images";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { App } from "../app/extension.ts";
import { type Hint, openFor, sheet } from "../panels/panel.ts";
import type { Size } from "../terminal/display.ts";
import { type Line, muted } from "../text/styled.ts";
import { type View, frameOf, pictureRows, protocolOf } from "./picture.ts";

const WHOLE: View = { zoom: 1, x: 0.5, y: 0.5 };
const MAX_ZOOM = 32;
const hints = (): Hint[] => [
  ["+ -", keyHints.zoom()],
  ["←↑↓→", keyHints.pan()],
  ["0", keyHints.fit()],
  ["esc", keyHints.close()],
];

function afterKey(view: View, name: string): View {
  const { zoom, x, y } = view;
  const step = 0.25 / zoom;
  const closer = { ...view, zoom: Math.min(MAX_ZOOM, zoom * 2) };
  const views: Record<string, View> = {
    "+": closer,
    "=": closer,
    "-": { ...view, zoom: Math.max(1, zoom / 2) },
    "0": WHOLE,
    left: { ...view, x: x - step },
    right: { ...view, x: x + step },
    up: { ...view, y: y - step },
    down: { ...view, y: y + step },
  };
  return views[name] ?? view;
}

export async function viewImage(app: App, name: string, bytes: Buffer): Promise<void> {
  const { env, plain } = app.options;
  const protocol = protocolOf(env);
  if (plain || (env.NO_COLOR && !protocol)) throw new OrcaError(texts.cannotShow());
  const { default: sharp } = await import("sharp");
  const source = sharp(bytes, { autoOrient: true });
  const { autoOrient: size } = await source.metadata().catch((error: unknown) => {
    throw new OrcaError(texts.undecodable({ name, cause: messageOf(error) }));
  });
  let view = WHOLE;
  let drawn = { of: "", rows: [[muted(texts.loading())]] as Line[] };
  let isDrawing = false;

  /** One drawing at a time. The frame that follows it starts the next, if the view has moved on. */
  function rowsFor(room: Size): Line[] {
    const frame = frameOf(size, room, view);
    const of = JSON.stringify([frame.region, frame.cells]);
    view = frame.view;
    if (of === drawn.of || isDrawing) return drawn.rows;
    isDrawing = true;
    void pictureRows(source.clone().extract(frame.region), frame.cells, protocol)
      .catch((error: unknown) => [[muted(texts.partUndecodable({ cause: messageOf(error) }))]])
      .then((rows) => {
        [drawn, isDrawing] = [{ of, rows }, false];
        app.redraw();
      });
    return drawn.rows;
  }

  await openFor(app, (finish) => ({
    fullScreen: true,
    render(screen) {
      const title = `${name} · ${size.width}×${size.height} · ${texts.zoom({ factor: view.zoom })}`;
      return sheet(screen, { title, hints: hints(), fillsHeight: true }, rowsFor);
    },
    onKey({ name: key }) {
      if (["escape", "enter", "q"].includes(key)) finish();
      else view = afterKey(view, key);
    },
  }));
}
