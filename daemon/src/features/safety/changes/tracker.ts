// Decides whose change each difference in a workspace is. While a command runs it has a window open,
// and what changes with no window open is the user's.
import { OrcaError } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { oneAtATime } from "../../../base/async.ts";
import { ancestorsOf } from "../../../base/repository.ts";
import type { Area } from "./mirror/coverage.ts";
import type { Mirror } from "./mirror/mirror.ts";
import type { Difference } from "./mirror/scan.ts";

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
  /** What its record's paths are from, if not the area's root. */
  workspace?: string;
  isServer?: boolean;
  /** It died with the machine or the task host, no later than this. What is newer is the user's. */
  diedBy?: number;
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
    readonly area: Area,
    private readonly load: () => Mirror,
    private readonly record: (finding: Finding) => Promise<void>,
  ) {}

  get isInUse(): boolean {
    return this.windows.size + this.opening > 0;
  }

  get isLoaded(): boolean {
    return this.loaded !== undefined;
  }

  get unsaved(): ReadonlySet<string> {
    return this.mirror.unsaved;
  }

  get mirror(): Mirror {
    return (this.loaded ??= this.load());
  }

  unload(): void {
    this.loaded?.close();
  }

  /** Resolves when the scans asked for so far are done. */
  settled(): Promise<void> {
    return this.inOrder(async () => {});
  }

  /** Takes the snapshot that a command's changes are measured from. */
  async open(window?: Window): Promise<void> {
    this.opening++;
    await this.inOrder(async () => {
      if (this.windows.size === 0) this.mirror.dropGarbage();
      await this.scan();
      if (window) this.windows.set(window.taskId, window);
    }).finally(() => this.opening--);
  }

  /** Records what has changed in a window, then closes it or puts `next` in its place. */
  close(window: Window, next?: Window): Promise<void> {
    return this.inOrder(async () => {
      if (!this.windows.has(window.taskId)) return;
      try {
        if (!this.mirror.hasBaseline) throw new OrcaError(undoMessages.snapshotGone());
        await this.scan({ ending: window });
      } finally {
        if (next) this.windows.set(window.taskId, next);
        else this.windows.delete(window.taskId);
      }
    });
  }

  /** Orca's own writes are known exactly, and must not be taken for a running command's. */
  async writing<Value>(only: string[], write: () => Promise<Value>): Promise<Value> {
    // A failed scan drops the mirror, which the commands then report for themselves.
    const catchUp = () => this.inOrder(() => this.scan({ only })).catch(() => {});
    if (this.isInUse) await catchUp();
    this.beingWritten.add(only);
    try {
      return await write();
    } finally {
      if (this.isInUse) await catchUp();
      this.beingWritten.delete(only);
    }
  }

  private inOrder(work: () => Promise<void>): Promise<void> {
    return oneAtATime(`mirror of ${this.area.root}`, work);
  }

  private async scan({ ending, only }: { ending?: Window; only?: string[] } = {}): Promise<void> {
    const { mirror } = this;
    const found = await mirror.scan({ only, isQuiet: this.windows.size === 0 });
    const written = new Set([...this.beingWritten].flat().flatMap(ancestorsOf));
    const differences = found.filter(({ path }) => !written.has(path));
    // With several open it is a guess: a command that is awaited, and the one that ends or is newest.
    const candidates = [...this.windows.values(), ...(ending ? [ending] : [])];
    const awaited = candidates.filter(({ leftAt }) => leftAt === undefined);
    const window =
      awaited.at(-1) ?? candidates.findLast(({ isServer }) => !isServer) ?? candidates.at(-1);
    if (window && differences.length > 0) {
      const isShared = awaited.some(({ sessionId }) => sessionId !== window.sessionId);
      await this.record({ window, differences, mirror, isShared });
    }
    mirror.save();
  }
}
