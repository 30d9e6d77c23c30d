// All workspaces' guards: which commands they watch, across daemons, and what the user has approved.
import { uptime } from "node:os";
import type { Children } from "../../../base/children.ts";
import { tryLstat } from "../../../base/files.ts";
import { scopeOf } from "../../../policy/guarded/index.ts";
import { isWithinAny, placesOf } from "../../../policy/places.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { StoredBaseline } from "./baseline.ts";
import { Guard, type Watch } from "./guard.ts";
import type { Outcome } from "./revert.ts";
import { IdleProcesses } from "./idle-processes.ts";

/** A file's times come from a clock that may be this far behind. */
const CLOCK_LAG_MS = 10;
const SPANS_KEPT_MS = 90 * 24 * 3_600_000;
const IDLE_MS = 10 * 60_000;

export class Guards {
  private readonly guards = new Map<string, Guard>();
  private readonly watches;
  private readonly baselines;
  /** By project and start: when a sandboxed command ended. They tell whose a commit is. */
  private readonly spans;
  /** The spans that a search of the store may not see yet. */
  private readonly endedLately = new Set<{ project: string; since: number; until: number }>();
  /** The paths that approved work may be changing. */
  private readonly approvedPaths = new Set<string[]>();
  /** The commands that could write a guard's files, as they were before its last full look. */
  private readonly asleep = new WeakMap<
    Guard,
    { commands: string; idleProcesses: IdleProcesses }
  >();

  /** `leaderOf` gives the first process of a command that is running. */
  constructor(
    private readonly runtime: Runtime,
    private readonly children: Children,
    private readonly leaderOf: (taskId: string) => number | undefined,
    private readonly report: (outcome: Outcome, watches: Watch[]) => void,
  ) {
    this.watches = runtime.store.table<Watch>("guard-watches");
    this.baselines = runtime.store.table<StoredBaseline>("guard-baselines");
    this.spans = runtime.store.table<number>("guard-spans");
  }

  get open(): Watch[] {
    return [...this.guards.values()].flatMap(({ watches }) => [...watches.values()]);
  }

  /** Checks what the last daemon's commands left, and goes on watching them. */
  async recover(): Promise<void> {
    for (const { value: watch } of this.watches.range())
      this.of(watch.workspace).watches.set(watch.taskId, watch);
    const bootedAt = Date.now() - uptime() * 1000;
    for (const guard of this.guards.values()) {
      // No command outlives the machine, so what changed since its start is the user's.
      const wasRebooted = [...guard.watches.values()].every(({ since }) => since < bootedAt);
      await this.checkOne(
        guard,
        (path) => wasRebooted && (tryLstat(path)?.ctimeMs ?? Infinity) > bootedAt,
      );
    }
  }

  /** Resolves once a daemon that follows a crash could put things back. */
  async begin(turn: Turn, taskId: string, { script = "", cwd = turn.cwd } = {}): Promise<Watch> {
    const places = placesOf(turn);
    const guard = this.of(places.workspace);
    const resumed = guard.watches.get(taskId);
    if (resumed) return resumed;
    // Or what another command has just written would pass for the user's.
    await this.check(guard.workspace);
    guard.folders.add(turn.cwd);
    const watch = {
      taskId,
      sessionId: turn.sessionId,
      workspace: guard.workspace,
      since: Date.now() - CLOCK_LAG_MS,
      named: guard.folders.namedBy(script, cwd),
      env: { PATH: turn.env.PATH, HOME: turn.env.HOME },
    };
    await guard.open(watch, scopeOf(places, turn.env));
    this.watches.put([taskId], watch);
    // With a full disk the command still runs, and is watched for as long as this daemon lives.
    await this.runtime.store.committedOrFailed().catch(() => {});
    return watch;
  }

  async end({ taskId, workspace, since }: Watch): Promise<void> {
    const guard = this.of(workspace);
    await this.checkOne(guard);
    if (!guard.watches.delete(taskId)) return;
    const { store } = this.runtime;
    const span = { project: guard.project, since, until: Date.now() };
    this.endedLately.add(span);
    this.watches.remove([taskId]);
    this.spans.put([span.project, since], span.until);
    void store.committed().then(() => this.endedLately.delete(span));
  }

  /** Checks the guards that share files with a workspace, or all. */
  async check(workspace?: string): Promise<void> {
    for (const guard of [...this.guards.values()].filter(({ watches }) => watches.size > 0))
      if (workspace === undefined || guard.sharesFilesWith(workspace)) await this.checkOne(guard);
  }

  /** Whatever changes under `paths` while `work` runs is the user's. */
  async excusing<Value>(
    paths: string[],
    work: () => Promise<Value>,
    workspace?: string,
  ): Promise<Value> {
    await this.check(workspace);
    this.approvedPaths.add(paths);
    try {
      return await work();
    } finally {
      await this.check(workspace);
      this.approvedPaths.delete(paths);
    }
  }

  private async checkOne(guard: Guard, isUsers?: (path: string) => boolean): Promise<void> {
    try {
      const { commands, leaders } = this.writersOf(guard);
      const last = this.idleProcessesOf(guard);
      const idleProcesses = leaders && IdleProcesses.of(leaders, last);
      const outcome = await guard.check(
        (path) =>
          isUsers?.(path) === true ||
          isWithinAny(path, [...this.approvedPaths].flat()) ||
          this.idleProcessesOf(guard)?.haveNotRun() === true,
      );
      if (idleProcesses && !outcome?.failed.size)
        this.asleep.set(guard, { commands, idleProcesses });
      else this.asleep.delete(guard);
      if (outcome && outcome.reverted.size + outcome.failed.size > 0)
        this.report(outcome, [...guard.watches.values()]);
    } catch (error) {
      this.runtime.log.error({ err: error }, "cannot check the guarded files");
    }
  }

  /** `commands` changes whenever a command begins or ends. `leaders` is absent unless all are running. */
  private writersOf({ workspace }: Guard): { commands: string; leaders?: number[] } {
    const sharing = [...this.guards.values()].filter((guard) => guard.sharesFilesWith(workspace));
    const ids = sharing.flatMap(({ watches }) => [...watches.keys()]);
    const leaders = ids.flatMap((id) => this.leaderOf(id) ?? []);
    return {
      commands: String([...sharing.map(({ opened }) => opened), ...ids]),
      leaders: leaders.length === ids.length ? leaders : undefined,
    };
  }

  private idleProcessesOf(guard: Guard): IdleProcesses | undefined {
    const last = this.asleep.get(guard);
    return last && last.commands === this.writersOf(guard).commands
      ? last.idleProcesses
      : undefined;
  }

  private wasRunning(project: string, from: number, to: number): boolean {
    const running = [...this.guards.values()]
      .filter((guard) => guard.project === project)
      .flatMap(({ watches }) => [...watches.values()])
      .map(({ since }) => ({ since, until: Infinity }));
    // Commands overlap, so the last to begin need not be the last to end.
    const stored = [
      ...this.spans.range({ prefix: [project], from: [project, to], reverse: true, limit: 64 }),
    ];
    return [
      ...running,
      ...[...this.endedLately].filter((span) => span.project === project),
      ...stored.map(({ key, value }) => ({ since: Number(key[1]), until: value })),
    ].some(({ since, until }) => since <= to && from <= until);
  }

  private of(workspace: string): Guard {
    const known = this.guards.get(workspace);
    if (known) return Object.assign(known, { usedAt: Date.now() });
    for (const old of this.guards.values()) {
      if (old.watches.size > 0 || old.usedAt > Date.now() - IDLE_MS) continue;
      this.guards.delete(old.workspace);
      if (!tryLstat(old.workspace)) this.baselines.remove([old.workspace]);
    }
    const guard = new Guard(workspace, {
      orcaHome: this.runtime.home,
      children: this.children,
      baselines: this.baselines,
      wasRunning: (...span) => this.wasRunning(...span),
    });
    this.guards.set(workspace, guard);
    this.forgetOld(guard.project);
    return guard;
  }

  private forgetOld(project: string): void {
    for (const { key, value: until } of this.spans.range({ prefix: [project] })) {
      if (until > Date.now() - SPANS_KEPT_MS) break;
      this.spans.remove(key);
    }
  }
}
