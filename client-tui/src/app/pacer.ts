const MIN_FRAME_GAP_MS = 16;

/** Draws at most once per turn of the event loop, and less often the more a frame costs. */
export class FramePacer {
  private isDue = false;
  private notBefore = 0;
  private wake: NodeJS.Timeout | undefined;

  /** `draw` returns in how many milliseconds the frame goes stale by itself, if it does. */
  constructor(private readonly draw: () => number | undefined) {}

  request(): void {
    if (this.isDue) return;
    this.isDue = true;
    const wait = this.notBefore - performance.now();
    if (wait > 0) setTimeout(() => this.run(), wait);
    else setImmediate(() => this.run());
  }

  private run(): void {
    this.isDue = false;
    clearTimeout(this.wake);
    const start = performance.now();
    const staleIn = this.draw();
    const cost = performance.now() - start;
    this.notBefore = start + Math.max(MIN_FRAME_GAP_MS, cost + Math.min(2 * cost, 100));
    if (staleIn !== undefined) this.wake = setTimeout(() => this.request(), staleIn).unref();
  }
}
