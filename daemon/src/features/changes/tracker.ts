// Decides whose change each difference in a workspace is. While a command runs it has a window open,
// and what changes with no window open is the user's.
import { isAbsolute } from "node:path";
import { oneAtATime } from "../../base/async.ts";
import { type Area, foldersAbove } from "./coverage.ts";
import { type Difference, Mirror } from "./mirror.ts";

/** A call, under the root session and turn that its changes belong to. */
export interface Author {
  sessionId: string;
  turnId: string;
  turnStartedAt: number;
  callId: string;
  branch: string | undefined;
}

export interface Window extends Author {
  taskId: string;
  /** The turn that made the call: for a subagent, its own. */
  callerId: string;
  area: Area;
  /** When the command outlived its call. The user may well be at work beside it from then on. */
  leftAt?: number;
}

export interface Finding {
  window: Window;
  differences: Difference[];
  mirror: Mirror;
  /** Another session had a window open too. */
  isShared: boolean;
}

export class Tracker {
  /** By task id, oldest first. */
  readonly windows = new Map<string, Window>();
  private loaded: Mirror | undefined;
  private opening = 0;
  private readonly beingWritten = new Set<string[]>();

  /** @param record Resolves when the finding is stored. */
  constructor(
    private readonly area: Area,
    private readonly folder: string,
    private readonly record: (finding: Finding) => Promise<void>,
  ) {}

  get isInUse(): boolean {
    return this.windows.size + this.opening > 0;
  }

  get isLoaded(): boolean {
    return this.loaded !== undefined;
  }

  get isFull(): boolean {
    return this.loaded?.isFull === true;
  }

  /** Resolves when the scans asked for so far are done. */
  settled(): Promise<void> {
    return oneAtATime(this.folder, async () => {});
  }

  /** Takes the snapshot that a command's changes are measured from. */
  async open(window?: Window): Promise<void> {
    this.opening++;
    await oneAtATime(this.folder, async () => {
      if (this.windows.size === 0) this.mirror.dropGarbage();
      await this.scan();
      if (window) this.windows.set(window.taskId, window);
    }).finally(() => this.opening--);
  }

  /** Records what has changed in a window, then closes it or puts `next` in its place. */
  close(window: Window, next?: Window): Promise<void> {
    return oneAtATime(this.folder, async () => {
      if (!this.windows.has(window.taskId)) return;
      try {
        if (!this.mirror.hasBaseline) throw new Error("the snapshot from before it is gone");
        await this.scan({ ending: window });
      } finally {
        if (next) this.windows.set(window.taskId, next);
        else this.windows.delete(window.taskId);
      }
    });
  }

  /** Orca's own writes are known exactly, and must not be taken for a running command's. */
  async writing<Value>(names: string[], write: () => Promise<Value>): Promise<Value> {
    const only = names.filter((name) => !isAbsolute(name));
    // A failed scan drops the mirror, which the commands then report for themselves.
    const catchUp = () => oneAtATime(this.folder, () => this.scan({ only })).catch(() => {});
    if (this.isInUse) await catchUp();
    this.beingWritten.add(only);
    try {
      return await write();
    } finally {
      if (this.isInUse) await catchUp();
      this.beingWritten.delete(only);
    }
  }

  private get mirror(): Mirror {
    return (this.loaded ??= new Mirror(this.area, this.folder));
  }

  private async scan({ ending, only }: { ending?: Window; only?: string[] } = {}): Promise<void> {
    const { mirror } = this;
    const found = await mirror.scan(only);
    const written = new Set(
      [...this.beingWritten].flat().flatMap((name) => [...foldersAbove(name), name]),
    );
    const differences = found.filter(({ path }) => !written.has(path));
    // With several open it is a guess: a command that is awaited, and the one that ends or is newest.
    const candidates = [...this.windows.values(), ...(ending ? [ending] : [])];
    const awaited = candidates.filter(({ leftAt }) => leftAt === undefined);
    const window = awaited.at(-1) ?? candidates.at(-1);
    if (window && differences.length > 0) {
      const isShared = awaited.some(({ sessionId }) => sessionId !== window.sessionId);
      await this.record({ window, differences, mirror, isShared });
    }
    mirror.save();
  }
}
