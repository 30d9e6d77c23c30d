// The browsers that are signed in. Each has a secret, of which only the hash is stored.
import type { Store, Table } from "../../store/store.ts";
import { digestOf, newSecret } from "../tickets.ts";

const MAX_BROWSERS = 100;
const UNUSED_LIFE_MS = 90 * 24 * 3600_000;
const KEY = ["browsers"];

const idOf = (secret: string) => digestOf(secret).toString("hex");

export class Browsers {
  /** Each one's id and when it last connected, the latest first. */
  private readonly table: Table<[id: string, seenAt: number][]>;

  constructor(store: Store) {
    this.table = store.table("app");
  }

  ids(): string[] {
    return this.current().map(([id]) => id);
  }

  /** The id of the browser whose secret this is. */
  recognise(secret = ""): string | undefined {
    const id = idOf(secret);
    return this.ids().includes(id) ? this.touch(id) : undefined;
  }

  add(): { id: string; secret: string } {
    const secret = newSecret();
    return { id: this.touch(idOf(secret)), secret };
  }

  clear(): void {
    this.table.remove(KEY);
  }

  private current() {
    return (this.table.get(KEY) ?? []).filter(([, seenAt]) => Date.now() < seenAt + UNUSED_LIFE_MS);
  }

  private touch(id: string): string {
    const others = this.current().filter(([other]) => other !== id);
    this.table.put(KEY, [[id, Date.now()], ...others.slice(0, MAX_BROWSERS - 1)]);
    return id;
  }
}
