// One server for each launch, whatever the number of sessions. An unused one is stopped.
import type { Services } from "./connection.ts";
import type { Launch } from "./launch.ts";
import { PooledServer } from "./server.ts";

const IDLE_MS = 10 * 60_000;

interface Entry {
  server: PooledServer;
  holders: number;
  idle?: NodeJS.Timeout;
}

export class Pool {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly services: Services,
    private readonly idleMs = IDLE_MS,
  ) {}

  find(launch: Launch): PooledServer | undefined {
    return this.entries.get(JSON.stringify(launch))?.server;
  }

  /** The server stays in the pool until every holder has released it, and a while after. */
  hold(launch: Launch): { server: PooledServer; release: () => void } {
    const key = JSON.stringify(launch);
    const entry = this.entries.get(key) ?? {
      server: new PooledServer(launch, this.services),
      holders: 0,
    };
    this.entries.set(key, entry);
    entry.holders++;
    clearTimeout(entry.idle);
    const release = () => {
      if (--entry.holders > 0) return;
      entry.idle = setTimeout(() => {
        this.entries.delete(key);
        void entry.server.stop();
      }, this.idleMs).unref();
    };
    return { server: entry.server, release };
  }

  matching(test: (launch: Launch) => boolean): PooledServer[] {
    return [...this.entries.values()].flatMap(({ server }) => (test(server.launch) ? server : []));
  }

  async stop(test: (launch: Launch) => boolean): Promise<void> {
    await Promise.all(this.matching(test).map((server) => server.stop()));
  }
}
