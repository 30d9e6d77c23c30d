import type { Line } from "../text/styled.ts";

export interface Size {
  width: number;
  height: number;
}

/** Where frames go: the whole screen, or a plain log for screen readers. */
export interface Display {
  /** Takes the terminal over. */
  enter(): void;
  /** Puts back every mode that `enter` changed. */
  leave(): void;
  paint(rows: Line[]): void;
  setTitle?(title: string): void;
  /** The next frame is painted in full. */
  invalidate(): void;
}
