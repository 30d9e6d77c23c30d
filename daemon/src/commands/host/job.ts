// One command or terminal: its process, its spools, its deadline and how it ended.
import { rmSync, writeFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { type Deferred, MAX_TIMER_MS, deferred } from "../../base/async.ts";
import type { ChildExit } from "../../base/children.ts";
import { JOB_VARIABLE, type JobSpec, type JobState, type Listener } from "../host-protocol.ts";
import { SpoolWriter, spoolPaths } from "../spool.ts";
import { listenersOf } from "./listeners.ts";
import { ProcessTree } from "./process-tree.ts";
import { PtyProcess } from "./pty.ts";
import { drained, spawnPiped } from "./spawn.ts";
import { watchLimits } from "./watchdog.ts";

/** Output is reported this often at most. On a PTY, someone may be waiting for the echo of a key. */
const REPORT_MS = { pipe: 50, pty: 4 };
/** No event tells of the end of a process that is not one's own child. */
const BACKGROUND_CHECK_MS = 1000;

export class Job {
  readonly state: JobState;
  readonly label: unknown;
  readonly started: Promise<void>;
  readonly over = deferred();
  pty: PtyProcess | undefined;
  private readonly paths;
  private readonly output;
  private readonly stderr;
  private tree: ProcessTree | undefined;
  private streams: Readable[] = [];
  private reportTimer: NodeJS.Timeout | undefined;
  private nextCheck: Deferred<void> | undefined;
  private wasStopped = false;

  constructor(
    spec: JobSpec,
    home: string,
    private readonly onChange: (state: JobState) => void,
  ) {
    const { id, label } = spec;
    this.label = label;
    this.state = { id, pid: 0, bytes: 0, stderrBytes: 0, lastOutputAt: Date.now(), isOver: false };
    this.paths = spoolPaths(home, id);
    this.output = new SpoolWriter(this.paths.output);
    this.stderr = new SpoolWriter(this.paths.stderr);
    this.started = this.start(spec);
  }

  async stop(): Promise<void> {
    await this.started;
    if (this.state.isOver) return;
    await this.tree?.stop({ hangsUp: this.pty !== undefined });
    this.wasStopped = true;
    this.nextCheck?.resolve();
    await this.over.promise;
  }

  async listeners(): Promise<Listener[]> {
    return listenersOf((await this.tree?.members()) ?? []);
  }

  update(news: Partial<JobState>): void {
    Object.assign(this.state, news);
    this.report();
  }

  removeOutput(): void {
    this.output.remove();
    this.stderr.remove();
    if (this.pty) rmSync(this.paths.screen, { force: true });
  }

  private async start(spec: JobSpec): Promise<void> {
    const { terminal, splitsOutput = false, timeoutMs, env } = spec;
    const started = terminal
      ? (this.pty = PtyProcess.start(spec, terminal, (data) => this.spool(this.output, data)))
      : await spawnPiped(spec, { hasInput: false, splitsOutput });
    this.state.pid = started.pid;
    const jobIds = env[JOB_VARIABLE] === spec.id ? [spec.id] : [];
    this.tree = new ProcessTree(started.pid, jobIds);
    const passed = (limitPassed: JobState["limitPassed"]) => this.update({ limitPassed });
    void this.over.promise.then(watchLimits(this.tree, spec.limits, passed));
    if ("outputs" in started) this.streams = started.outputs;
    for (const [index, stream] of this.streams.entries()) {
      const spool = splitsOutput && index === 1 ? this.stderr : this.output;
      stream.on("data", (data: Buffer) => this.spool(spool, data));
      stream.on("end", () => this.nextCheck?.resolve());
    }
    const timeOut = () => {
      this.state.timedOut = true;
      void this.stop();
    };
    const deadline = timeoutMs && setTimeout(timeOut, Math.min(timeoutMs, MAX_TIMER_MS));
    void started.exited.then((exit) => this.end(exit)).finally(() => clearTimeout(deadline));
  }

  private spool(spool: SpoolWriter, data: Buffer): void {
    spool.write(data);
    this.state.bytes = this.output.bytes;
    this.state.stderrBytes = this.stderr.bytes;
    this.state.lastOutputAt = Date.now();
    this.reportTimer ??= setTimeout(() => this.report(), REPORT_MS[this.pty ? "pty" : "pipe"]);
  }

  private report(): void {
    clearTimeout(this.reportTimer);
    this.reportTimer = undefined;
    this.onChange(this.state);
  }

  private async end(exit: ChildExit): Promise<void> {
    await drained(this.streams);
    await this.saveScreen();
    const mayHaveLeftSome =
      this.pty || this.tree?.hasGroup() || this.streams.some((stream) => stream.readable);
    let hasLeftSome = mayHaveLeftSome && (await this.hasMembers());
    this.state.exit = exit;
    if (hasLeftSome) {
      this.state.leftSome = true;
      this.report();
    }
    for (; hasLeftSome && !this.wasStopped; hasLeftSome = await this.hasMembers()) {
      this.nextCheck = deferred();
      setTimeout(this.nextCheck.resolve, BACKGROUND_CHECK_MS);
      await this.nextCheck.promise;
    }
    await drained(this.streams);
    for (const stream of this.streams) stream.destroy();
    this.output.close();
    this.stderr.close();
    this.state.isOver = true;
    this.report();
    this.over.resolve();
  }

  private async hasMembers(): Promise<boolean> {
    return Boolean((await this.tree?.members())?.length);
  }

  private async saveScreen(): Promise<void> {
    if (!this.pty || this.state.bytes === 0) return;
    const screen = JSON.stringify(await this.pty.screen());
    try {
      writeFileSync(this.paths.screen, screen, { mode: 0o600 });
    } catch {
      // On a full disk, the last screen is lost with the output.
    }
  }
}
