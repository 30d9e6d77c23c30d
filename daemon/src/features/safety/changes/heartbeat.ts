// Stores that commands are still running, so that after a reboot their changes can be told from later ones.
import type { Store } from "../../../store/store.ts";

const EVERY_MS = 10_000;
const KEY = ["at"];

export class Heartbeat {
  /** When the last daemon's commands had ended, if they died with it. */
  readonly diedBy: number;
  private readonly table;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    store: Store,
    private readonly isNeeded: () => boolean,
  ) {
    this.table = store.table<number>("change-heartbeat");
    this.diedBy = (this.table.get(KEY) ?? Date.now()) + 1.5 * EVERY_MS;
  }

  keepUp(): void {
    if (this.timer || !this.isNeeded()) return;
    this.table.put(KEY, Date.now());
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.keepUp();
    }, EVERY_MS).unref();
  }
}
