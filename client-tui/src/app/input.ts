// Where each key goes.
import type { Key } from "../terminal/keys.ts";
import type { Screen } from "./screen.ts";
import { submit } from "./submit.ts";

/** For terminals that do not report the focus: a key after this long is a return. */
const AWAY_MS = 60_000;

/** What still works while a request has the keyboard. */
const KEYS_PAST_REQUESTS = new Set([
  "shift+tab",
  "ctrl+o",
  "ctrl+shift+o",
  "alt+o",
  "ctrl+l",
  "ctrl+b",
  "ctrl+d",
  "ctrl+c",
  "shift+up",
  "shift+down",
]);

function runBinding(app: Screen, key: Key): boolean {
  const { context } = app;
  if (!context) return false;
  const binding = app.extensions
    .flatMap(({ keys = [] }) => keys)
    .find((each) => each.keys.includes(key.name) && (each.when?.(context) ?? true));
  if (binding) app.attempt(() => binding.run(context));
  return binding !== undefined;
}

function noteReturn({ context, extensions }: Screen): void {
  if (context) for (const extension of extensions) extension.onReturn?.(context);
}

export function routeKey(app: Screen, key: Key): void {
  if (key.name === "blur") return;
  if (key.name === "focus") return noteReturn(app);
  if (key.name === "background:dark" || key.name === "background:light") {
    app.theme.detected = key.name === "background:dark" ? "dark" : "light";
    return;
  }
  const panel = app.panels.at(-1);
  if (panel?.takesEveryKey) return panel.onKey(key);
  if (key.name === "ctrl+z") return app.terminal.suspend();
  if (Date.now() - app.lastKeyAt > AWAY_MS) noteReturn(app);
  app.lastKeyAt = Date.now();
  if (app.isConnected) app.toast = undefined;

  if (key.name === "ctrl+c" && !app.session) return app.exit(130);
  if (panel) return panel.onKey(key.name === "ctrl+c" ? { name: "escape" } : key);
  if (KEYS_PAST_REQUESTS.has(key.name) && runBinding(app, key)) return;
  if (app.requests.onKey(key)) return;

  const { composer, context } = app;
  app.requests.noteTyping();
  if (composer.claims(key) || runBinding(app, key)) return;
  if (context && app.extensions.some((each) => each.takeKey?.(context, key))) return;
  if (composer.onKey(key)) return;
  if (key.name !== "enter") return;
  if (context) app.attempt(() => submit(context));
  else app.sendOnOpen = composer.buffer.text;
}
