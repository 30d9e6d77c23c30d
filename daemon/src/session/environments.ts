// Each root session's environment, credentials and memos. They exist in memory only.
import type { Environment } from "#protocol";
import type { Logger } from "../base/logger.ts";

/** Environments are kept for this many sessions; an older one takes its next client's. */
const MAX_ENVIRONMENTS = 1000;
/** Where a session's memos are in its kept environment. No variable can have this name. */
const MEMOS = "=memos";

/** Holds the environments of sessions with work in flight, in a memory that outlives the daemon. */
export interface EnvironmentBackup {
  keep(sessionId: string, env: Environment): Promise<void>;
  release(sessionId: string): void;
  /** What earlier daemons left, by session id. Empty after a reboot. */
  kept(): Promise<Record<string, Environment>>;
}

export class Environments {
  private readonly byId = new Map<string, Environment>();
  private readonly memos = new Map<string, Record<string, unknown>>();
  private readonly inKeeping = new Map<string, { env?: Environment; kept: Promise<void> }>();

  constructor(private readonly services: { backup: EnvironmentBackup; log: Logger }) {}

  get(id: string): Environment | undefined {
    return this.byId.get(id);
  }

  set(id: string, env: Environment): void {
    this.byId.delete(id);
    this.byId.set(id, env);
    const [oldest] = this.byId.keys();
    if (oldest && this.byId.size > MAX_ENVIRONMENTS) this.byId.delete(oldest);
  }

  memoOf(id: string, name: string): unknown {
    return this.memos.get(id)?.[name];
  }

  /** `env` is the session's, with which the backup gets the memo if it holds the session. */
  setMemo(id: string, env: Environment | undefined, name: string, value: unknown): void {
    this.memos.set(id, { ...this.memos.get(id), [name]: value });
    const keeping = this.inKeeping.get(id);
    if (!keeping) return;
    keeping.env = undefined;
    void this.keep(id, env);
  }

  /** Resolves once `env` and the session's memos would outlive a crash of the daemon. */
  keep(id: string, env: Environment | undefined): Promise<void> {
    const keeping = this.inKeeping.get(id);
    if (!env || keeping?.env === env) return keeping?.kept ?? Promise.resolve();
    const memos = this.memos.get(id);
    const whole = memos ? { ...env, [MEMOS]: JSON.stringify(memos) } : env;
    const kept = this.services.backup.keep(id, whole).catch((error: unknown) => {
      this.inKeeping.delete(id);
      this.services.log.warn({ err: error }, "the task host did not take an environment");
    });
    this.inKeeping.set(id, { env, kept });
    return kept;
  }

  /** The backup lets go of it, and this daemon does not. */
  release(id: string): void {
    if (this.inKeeping.delete(id)) this.services.backup.release(id);
  }

  delete(id: string): void {
    this.byId.delete(id);
    this.memos.delete(id);
    this.release(id);
  }

  /** A crash just after a session's work ended would leave its keys with the backup for good. */
  async releaseLeftovers(): Promise<void> {
    const { backup } = this.services;
    for (const id of Object.keys(await backup.kept()))
      if (!this.inKeeping.has(id)) backup.release(id);
  }

  /** Takes back what was kept for the last daemon, and tells `onEach` of each session in turn. */
  async restore(onEach: (id: string) => void): Promise<void> {
    for (const [id, whole] of Object.entries(await this.services.backup.kept())) {
      const { [MEMOS]: memos, ...env } = whole;
      if (memos) this.memos.set(id, JSON.parse(memos) as Record<string, unknown>);
      this.set(id, env);
      this.inKeeping.set(id, { env, kept: Promise.resolve() });
      onEach(id);
    }
  }
}
