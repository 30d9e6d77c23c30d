// An undo is stored before its first write, and forgotten in the transaction that records its end.
// One that a crash cut off is rolled back by the next daemon.
import type { Edit } from "#protocol";
import type { Runtime } from "../../../session/runtime.ts";
import type { Session } from "../../../session/session.ts";
import { Blobs } from "./blobs.ts";
import { Restorer } from "./restore.ts";

export class Intents {
  private readonly stored;

  constructor(private readonly runtime: Runtime) {
    this.stored = runtime.store.table<{ workspace: string; steps: Edit[] }>("change-restores");
  }

  carryOut(
    { id, state: { workspace } }: Session,
    restorer: Restorer,
    writes: Edit[],
  ): Promise<void> {
    return restorer.carryOut(writes, (steps) => {
      this.stored.put([id], { workspace, steps });
      return this.runtime.store.committedOrFailed();
    });
  }

  end({ id }: Session): void {
    this.stored.remove([id]);
  }

  async recover(): Promise<void> {
    for (const { key, value } of this.stored.range()) {
      const blobs = new Blobs(this.runtime.home, String(key[0]));
      await new Restorer(value.workspace, blobs).rollBack(value.steps);
      this.stored.remove(key);
    }
  }
}
