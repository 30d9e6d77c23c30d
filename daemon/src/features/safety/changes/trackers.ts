// One tracker for each workspace, shared by its sessions, and let go when it has long been idle.
import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Environment } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { ancestorsOf, repositoryAt } from "../../../base/repository.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import { placesOf } from "../../../policy/places.ts";
import type { Turn } from "../../../turn/turn.ts";
import { Git } from "./git/run.ts";
import type { Area } from "./mirror/coverage.ts";
import { Mirror } from "./mirror/mirror.ts";
import { type Finding, Tracker } from "./tracker.ts";

const UNLOAD_AFTER_MS = 10 * 60_000;
const DEFAULT_CAP_MIB = otherDefaults["storage.mirrors_mib"];
/** The rest of the cap is for the mirror's own records. */
const SHARE_OF_CAP = 0.9;

export const mirrorsFolderOf = (home: string): string => join(home, "mirrors");
const mirrorNameOf = (root: string) => createHash("sha256").update(root).digest("hex").slice(0, 24);

interface Loaded {
  tracker: Tracker;
  timer: NodeJS.Timeout;
  git: Git;
  capMib: number;
}

export class Trackers {
  /** By the name of the mirror's folder. */
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    private readonly services: { home: string; children: Children; env: Environment },
    private readonly record: (finding: Finding, git: Git) => Promise<void>,
  ) {}

  get all(): Tracker[] {
    return [...this.loaded.values()].map(({ tracker }) => tracker);
  }

  /** Undefined unless a call has written there lately. */
  activeIn(workspace: string): Tracker | undefined {
    return this.loaded.get(mirrorNameOf(workspace))?.tracker;
  }

  isMirrorInUse(name: string): boolean {
    return this.loaded.get(name)?.tracker.isInUse === true;
  }

  /** With `sharedOnly`, of just what its checkout shares with the repository's others. */
  forTurn(turn: Turn, { sharedOnly = false } = {}): Tracker {
    const { gitDir, commonDir } = repositoryAt(turn.workspace) ?? {};
    const root = (sharedOnly && commonDir) || turn.workspace;
    const isHome = ancestorsOf(placesOf(turn).home).includes(root);
    const loaded = this.load({ root, orcaHome: turn.config.home, isHome, gitDir, commonDir });
    loaded.git.env = turn.env;
    loaded.capMib = turn.config.storage?.mirrors_mib ?? DEFAULT_CAP_MIB;
    return loaded.tracker;
  }

  of(area: Area): Tracker {
    return this.load(area).tracker;
  }

  private load(area: Area): Loaded {
    const name = mirrorNameOf(area.root);
    const known = this.loaded.get(name);
    known?.timer.refresh();
    if (known) return known;
    const { home, children, env } = this.services;
    const git = new Git(children, env, area.root);
    const budget = () => loaded.capMib * 2 ** 20 * SHARE_OF_CAP;
    const open = () => new Mirror(area, join(mirrorsFolderOf(home), name), git, budget);
    const tracker = new Tracker(area, open, (finding) => this.record(finding, git));
    const timer = setTimeout(() => {
      if (tracker.isInUse) return void timer.refresh();
      this.loaded.delete(name);
      tracker.unload();
    }, UNLOAD_AFTER_MS).unref();
    const loaded: Loaded = { tracker, timer, git, capMib: DEFAULT_CAP_MIB };
    this.loaded.set(name, loaded);
    return loaded;
  }
}
