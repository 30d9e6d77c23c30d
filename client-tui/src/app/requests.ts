import { setImmediate, setTimeout } from "node:timers/promises";
import type { Panel } from "../panels/panel.ts";
import type { Key } from "../terminal/keys.ts";
import type { App, Request } from "./extension.ts";

/** A request takes no key until typing has paused for this long. */
export const TYPING_PAUSE_MS = 500;
/** A key that is held or hit twice must not also answer the next request. */
const REPEAT_GUARD_MS = 150;

interface Shown {
  request: Request;
  panel: Panel;
  isArmed: boolean;
}

/** Shows the session's first open request, and keeps keys meant for the composer away from it. */
export class Requests {
  private shown: Shown | undefined;
  private readonly answered = new Set<string>();
  private typedAt = -Infinity;
  private answeredAt = -Infinity;

  constructor(private readonly app: App) {}

  /** The panel to show, which leaves keys to the composer until it is armed. */
  current(): Shown | undefined {
    const { app } = this;
    const { context } = app;
    const request =
      context &&
      app.extensions
        .map((each) => each.request?.(context))
        .find((each) => each && !this.answered.has(each.id));
    if (!request) return (this.shown = undefined);
    if (request.id !== this.shown?.request.id) {
      // Someone with a draft may be about to go on with it.
      if (!app.composer.isEmpty) this.noteTyping();
      const panel = request.panel((send) => this.answer(request.id, send));
      this.shown = { request, panel, isArmed: this.armsIn() <= 0 };
      if (!this.shown.isArmed) app.attempt(() => this.armAfterPause());
      app.alert(request.summary);
    }
    return this.shown;
  }

  noteTyping(): void {
    this.typedAt = performance.now();
  }

  /** Returns whether the key was taken. */
  onKey(key: Key): boolean {
    if (!this.current() || !this.shown) return false;
    if (!this.shown.isArmed) return performance.now() - this.answeredAt < REPEAT_GUARD_MS;
    const { request, panel } = this.shown;
    if (request.yieldsToTyping && key.text !== undefined && !/^\d$/.test(key.text)) {
      this.answered.add(request.id);
      return false;
    }
    panel.onKey(key);
    return true;
  }

  private armsIn(): number {
    const at = Math.max(this.typedAt + TYPING_PAUSE_MS, this.answeredAt + REPEAT_GUARD_MS);
    return at - performance.now();
  }

  /** A slow frame must not pass for a pause, so the keys that came meanwhile are read first. */
  private async armAfterPause(): Promise<void> {
    const { shown } = this;
    while (shown && shown === this.shown && !shown.isArmed) {
      const { typedAt } = this;
      await setTimeout(Math.max(0, this.armsIn()));
      await setImmediate();
      shown.isArmed = typedAt === this.typedAt;
    }
  }

  private answer(id: string, send: () => unknown): void {
    this.answered.add(id);
    this.answeredAt = performance.now();
    this.app.attempt(async () => {
      try {
        if ((await send()) === "askAgain") this.answered.delete(id);
      } catch (error) {
        this.answered.delete(id);
        throw error;
      }
    });
  }
}
