// Shows what the Orca home holds, prunes it on request, and keeps what grows by itself under caps.
import { dirname, join } from "node:path";
import { OrcaError, homePaths, isFinished } from "#protocol";
import { storageMessages } from "#protocol/messages/daemon/storage";
import { oneAtATime } from "../../../base/async.ts";
import { spoolFolderOf } from "../../../commands/spool.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import { loadConfig } from "../../../config/load.ts";
import type { Config } from "../../../config/schema.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { prune } from "./prune.ts";
import { type Item, type Space, bytesOf, itemsOf } from "./spaces.ts";

const MIB = 2 ** 20;
const CAP_AT_MOST_EVERY_MS = 10 * 60_000;

function capsOf({ storage = {} }: Config): Partial<Record<Space["kind"], number>> {
  const {
    snapshots_mib = otherDefaults["storage.snapshots_mib"],
    mirrors_mib = otherDefaults["storage.mirrors_mib"],
    output_mib = otherDefaults["storage.output_mib"],
  } = storage;
  return { snapshots: snapshots_mib * MIB, mirrors: mirrors_mib * MIB, output: output_mib * MIB };
}

function coreSpaces({ home, tasks }: Runtime, sessions: Sessions): Space[] {
  const { log } = homePaths(home);
  const isAtWork = (id = "") => (sessions.journals.summary(id)?.status ?? "idle") !== "idle";
  return [
    {
      kind: "conversations",
      description: storageMessages.conversations(),
      folder: join(home, "store"),
      depth: 1,
      isNeeded: () => true,
    },
    {
      kind: "images",
      description: storageMessages.images(),
      folder: join(home, "images"),
      depth: 1,
      isNeeded: ({ names: [sessionId] }) => isAtWork(sessionId),
    },
    {
      kind: "worktrees",
      description: storageMessages.worktrees(),
      folder: join(home, "worktrees"),
      depth: 1,
      isNeeded: () => true,
    },
    {
      kind: "output",
      description: storageMessages.output(),
      folder: spoolFolderOf(home),
      depth: 1,
      isNeeded({ names: [name = ""], usedAt }) {
        const task = tasks.get(name.split(".")[0] ?? "");
        if (task) return !isFinished(task.status) || isAtWork(task.sessionId);
        // A command that is still within its call has no task yet.
        return sessions
          .inMemory()
          .some(({ state }) => state.turn && state.turn.startedAt <= usedAt);
      },
    },
    {
      kind: "logs",
      description: storageMessages.logs(),
      folder: dirname(log),
      depth: 1,
      isNeeded: ({ path }) => path === log,
    },
  ];
}

export function storage(runtime: Runtime, sessions: Sessions, ofFeatures: Space[]): Feature {
  const { home, log } = runtime;
  const spaces = [...coreSpaces(runtime, sessions), ...ofFeatures];
  let cappedAt = 0;

  async function enforceCaps(config: Config): Promise<void> {
    for (const space of spaces) {
      const maxBytes = capsOf(config)[space.kind];
      if (maxBytes === undefined) continue;
      const isNeeded = (item: Item) =>
        Date.now() - item.usedAt < (space.sparedByCapsMs ?? 0) || space.isNeeded(item);
      const { pruned } = await oneAtATime("pruning", () =>
        prune([{ ...space, isNeeded }], { maxBytes }),
      );
      if (pruned.length > 0) log.info({ pruned }, "pruned to a cap");
    }
  }

  return {
    async turnEnded({ config }) {
      if (Date.now() - cappedAt < CAP_AT_MOST_EVERY_MS) return;
      cappedAt = Date.now();
      await enforceCaps(config);
    },

    methods: {
      async "storage/usage"() {
        const caps = capsOf(loadConfig({ home, cwd: home, env: {} }));
        const usage = [];
        for (const space of spaces) {
          const { kind, description, folder: path } = space;
          const bytes = bytesOf(await itemsOf(space));
          usage.push({ kind, description, path, bytes, capBytes: caps[kind] });
        }
        return { spaces: usage };
      },

      "storage/prune"({ kinds = ["snapshots", "mirrors", "output", "logs"], ...limits }) {
        if (limits.olderThanMs === undefined && limits.maxBytes === undefined)
          throw new OrcaError(storageMessages.pruneNeedsLimit());
        const chosen = spaces.filter(({ kind }) => kinds.some((each) => each === kind));
        return oneAtATime("pruning", () => prune(chosen, limits));
      },
    },
  };
}
