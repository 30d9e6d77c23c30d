// The daemon's view of one of the task host's jobs, running or past.
import { OrcaError } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { Listeners, MAX_TIMER_MS } from "../base/async.ts";
import { readTextFile } from "../base/files.ts";
import type { JobState, Listener, Screen, TerminalSize } from "./host-protocol.ts";
import type { JobHost } from "./job-host.ts";
import { Spool, spoolPaths } from "./spool.ts";

const MAX_SCREEN_FILE_BYTES = 16 * 1024 * 1024;

export class Job {
  readonly id: string;
  readonly onChange = new Listeners<[]>();
  lastInputAt = 0;
  private readonly paths;

  constructor(
    private readonly host: JobHost,
    home: string,
    public state: JobState,
  ) {
    this.id = state.id;
    this.paths = spoolPaths(home, state.id);
  }

  /** Its first process has ended, or its host has. */
  get hasExited(): boolean {
    return this.state.exit !== undefined || this.state.isOver;
  }

  /** Its host died under it. */
  get isLost(): boolean {
    return this.state.isOver && !this.state.exit;
  }

  get output(): Spool {
    return new Spool(this.paths.output, this.state.bytes);
  }

  get stderr(): Spool {
    return new Spool(this.paths.stderr, this.state.stderrBytes);
  }

  update(state: JobState): void {
    this.state = state;
    this.onChange.call();
  }

  /** Waits until `isMet`, which is asked at each change. False if `signal` or `ms` came first. */
  until(isMet: () => boolean, { signal, ms }: { signal?: AbortSignal; ms?: number } = {}) {
    return new Promise<boolean>((resolve) => {
      if (isMet()) return resolve(true);
      if (signal?.aborted) return resolve(false);
      const finish = () => {
        clearTimeout(timer);
        stopListening();
        signal?.removeEventListener("abort", finish);
        resolve(isMet());
      };
      const timer = ms === undefined ? ms : setTimeout(finish, Math.min(ms, MAX_TIMER_MS));
      const stopListening = this.onChange.add(() => isMet() && finish());
      signal?.addEventListener("abort", finish);
    });
  }

  /** Resolves when its whole tree has ended. */
  async stop(): Promise<void> {
    if (!this.state.isOver) this.host.notify("stopJob", { id: this.id });
    await this.until(() => this.state.isOver);
  }

  /** None if the host cannot say: it may have died, or be of an older version. */
  listeners(): Promise<Listener[]> {
    return this.host.call("listeners", { id: this.id }).catch(() => []);
  }

  async type(keys: string, { isPrivate = false } = {}): Promise<void> {
    if (this.hasExited) throw new OrcaError(hostMessages.takesNoInput({ id: this.id }));
    this.lastInputAt = Date.now();
    await this.host.call("type", { id: this.id, isPrivate }, Buffer.from(keys));
  }

  async resize(size: TerminalSize): Promise<void> {
    if (!this.hasExited) await this.host.call("resize", { id: this.id, ...size });
  }

  /** For a job on a PTY. */
  async screen(): Promise<Screen> {
    if (!this.hasExited) return this.host.call("screen", { id: this.id });
    const saved = readTextFile(this.paths.screen, MAX_SCREEN_FILE_BYTES);
    const blank = { columns: 0, rows: 0, text: "", redraw: "", cursor: this.state.bytes };
    return saved ? (JSON.parse(saved) as Screen) : blank;
  }
}
