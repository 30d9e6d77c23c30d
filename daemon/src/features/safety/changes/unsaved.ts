// What a snapshot could not hold is kept out of a command's reach, or the command asks.
import { dirname } from "node:path";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import { isWithin } from "../../../base/real-path.ts";
import type { ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { type Area, HOME_LIMITS, rootsOf } from "./mirror/coverage.ts";
import type { Tracker } from "./tracker.ts";
import { listed, nameIn } from "./versions.ts";

/** How a call is kept from what no snapshot holds. */
export interface Guard<Value> {
  /** Makes these paths read-only for it. Gives whether that is possible. */
  freeze?(paths: string[]): Promise<boolean>;
  /** Asks whether it may run all the same. Gives its result, if it may not. */
  ask?(why: Phrase): Promise<Value | undefined>;
  statusOf?(result: Value): Pick<ToolResult, "status" | "isServer">;
}

/** Each is a mount that every command must wait for. */
const MAX_FROZEN = 100;
const MAX_NAMED = 5;

/** Few enough paths that cover these, or nothing if only a whole root would. */
function fewCovering(unsaved: Iterable<string>, area: Area): string[] | undefined {
  const roots = rootsOf(area);
  let paths = [...unsaved];
  while (paths.length > MAX_FROZEN && !paths.some((path) => roots.includes(path))) {
    const counts = new Map<string, number>();
    for (const path of paths) counts.set(dirname(path), (counts.get(dirname(path)) ?? 0) + 1);
    const crowded = [...counts]
      .filter(([folder]) => !roots.includes(folder))
      .sort((a, b) => b[1] - a[1]);
    if (crowded.length === 0) return undefined;
    const merged = new Set(
      crowded.slice(0, Math.ceil(crowded.length / 2)).map(([folder]) => folder),
    );
    paths = [...new Set(paths.map((path) => (merged.has(dirname(path)) ? dirname(path) : path)))];
  }
  if (paths.some((path) => roots.includes(path))) return undefined;
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

function describeUnsaved(paths: Iterable<string>, { root }: Area): Phrase {
  const names = [...paths]
    .map((path) => nameIn(root, path))
    .sort()
    .map((name) => name || undoMessages.filesAtTop());
  return undoMessages.cannotSave({ names: listed(names, "items", MAX_NAMED) });
}

const homeNotice = ({ root }: Area): Phrase =>
  undoMessages.homeLimits({
    root,
    files: HOME_LIMITS.entries.toLocaleString("en"),
    mib: HOME_LIMITS.bytes / 2 ** 20,
  });

/** Makes unsaved files read-only or, failing that, says what is at risk. `warnOnce` is true the first time. */
export async function protectUnsaved(
  { area, unsaved }: Tracker,
  turn: Turn,
  guard: Guard<unknown>,
  warnOnce: (message: Phrase) => boolean,
): Promise<Phrase | undefined> {
  if (area.isHome) return void warnOnce(homeNotice(area));
  const paths = fewCovering(unsaved, area);
  const isFrozen = await guard.freeze?.(paths ?? []);
  if (unsaved.size === 0) return undefined;
  const why = describeUnsaved(paths ?? unsaved, area);
  const isNews = warnOnce(why);
  if (!paths || !isFrozen) return why;
  const advice =
    "So in the sandbox these are read-only. To change one, set `escalate`, which asks the user.";
  if (isNews) turn.note("undo", `${englishOf(why)} ${advice}`, { standsFor: "unsaved" });
  return undefined;
}
