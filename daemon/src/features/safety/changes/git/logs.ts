// A deleted ref's log comes back with it, unless git has since dropped commits that it names.
import { join } from "node:path";
import type { Spare } from "#protocol";
import { isWithin } from "../../../../base/real-path.ts";
import type { Blobs } from "../blobs.ts";
import { missingAmong } from "./history.ts";
import type { Git } from "./run.ts";

/** The paths of the logs among these that `git fsck` would find fault with. */
export async function staleLogs(
  spares: Spare[],
  commonDir: string,
  { git, blobs }: { git: Git; blobs: Blobs },
): Promise<string[]> {
  const under = (name: string) =>
    spares.filter(({ path }) => isWithin(path, join(commonDir, name)));
  // What went with the log comes back with it.
  if (under("objects").some(({ isPack }) => !isPack)) return [];
  const idsByPath = new Map<string, string[]>();
  for (const { path, version } of under("logs")) {
    const log = (await blobs.read(version, path)).toString();
    idsByPath.set(path, log.match(/(?<=^(\w+ )?)(?!0+ )[\da-f]{40,64}/gm) ?? []);
  }
  const missing = await missingAmong(git, commonDir, [...idsByPath.values()].flat());
  return [...idsByPath].flatMap(([path, ids]) => (ids.some((id) => missing.has(id)) ? path : []));
}
