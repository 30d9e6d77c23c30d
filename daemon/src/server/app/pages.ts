// The pages that are open, each with the environment of the command that opened it.
// A page cannot start a daemon. So the task host keeps that environment as it does a working
// session's, in memory, and starts a new daemon for it in the same way.
import type { Environment } from "#protocol";
import type { Logger } from "../../base/logger.ts";
import { PAGE_PREFIX, type TaskHost } from "../../commands/task-host.ts";

/** How long a page that went without a word, as a sleeping laptop's does, is expected back. */
const ABSENCE_MS = 24 * 3600_000;
const MAX_PAGES = 200;

interface Page {
  env: Environment | undefined;
  connections: number;
  absence?: NodeJS.Timeout;
}

export class Pages {
  /** By the browser's id and the client's. */
  private readonly open = new Map<string, Page>();
  /** The latest of each browser, for a page that is reloaded or opened from a bookmark. */
  private readonly environments = new Map<string, Environment>();

  constructor(
    private readonly host: TaskHost,
    private readonly log: Logger,
  ) {}

  get count(): number {
    return this.open.size;
  }

  /** Expects back the pages that the last daemon had. */
  async restore(): Promise<void> {
    for (const [name, kept] of Object.entries(await this.host.kept("pages"))) {
      const [key, env] = [
        name.slice(PAGE_PREFIX.length),
        Object.keys(kept).length ? kept : undefined,
      ];
      const page = { env, connections: 0 };
      this.open.set(key, page);
      this.expectBack(key, page);
      if (env) this.environments.set(key.split(" ", 1).join(), env);
    }
  }

  /** `given` came with its ticket. `left` says whether the page has closed for good. */
  join(browser: string, client: string, given: Environment | undefined, left: Promise<boolean>) {
    const key = `${browser} ${client}`;
    if (given) this.environments.set(browser, given);
    const page = this.open.get(key) ?? { env: this.environments.get(browser), connections: 0 };
    page.env = given ?? page.env;
    page.connections++;
    clearTimeout(page.absence);
    this.open.set(key, page);
    const absent = [...this.open].find(([, { connections }]) => connections === 0);
    if (absent && this.open.size > MAX_PAGES) this.forget(absent[0]);
    this.host.keep(PAGE_PREFIX + key, page.env ?? {}).catch((error: unknown) => {
      this.log.warn({ err: error }, "the task host did not take a page's environment");
    });
    void left.then((isClosed) => {
      if (--page.connections > 0 || this.open.get(key) !== page) return;
      if (isClosed) this.forget(key);
      else this.expectBack(key, page);
    });
    return page.env;
  }

  clear(): void {
    for (const key of this.open.keys()) this.forget(key);
    this.environments.clear();
  }

  private expectBack(key: string, page: Page): void {
    page.absence = setTimeout(() => this.forget(key), ABSENCE_MS).unref();
  }

  private forget(key: string): void {
    clearTimeout(this.open.get(key)?.absence);
    this.open.delete(key);
    this.host.release(PAGE_PREFIX + key);
  }
}
