// Keeps from commands the files that a rule denies, and keeps git from missing any that are hidden.
import { createHash } from "node:crypto";
import { delimiter, join } from "node:path";
import { readSmallFile, tryLstat } from "../../../base/files.ts";
import { findProgram } from "../../../base/find-program.ts";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { replaceFile } from "../../../base/replace-file.ts";
import { type WorkspaceSetup, isWithinAny, placesOf } from "../../../policy/places.ts";
import type { Boundary, Launch } from "../../../sandbox/boundary.ts";
import { outermostOf, pathsToHide } from "./denied/find.ts";
import { gitScript } from "./denied/git-script.ts";
import { denialsOf } from "./denied/rules.ts";
import { MAX_SAMPLES, trackedOf } from "./denied/tracked.ts";

/** Sessions that hide the same things in the same workspace share one. */
function scriptFolderOf(setup: WorkspaceSetup): string {
  const { workspace, hidden } = placesOf(setup);
  const key = JSON.stringify([workspace, hidden, denialsOf(setup)]);
  const name = createHash("sha256").update(key).digest("hex").slice(0, 16);
  return join(realPathOf(setup.config.home), "git", name);
}

const inWorkspace = (setup: WorkspaceSetup, paths: string[]) => {
  const { workspace } = placesOf(setup);
  return paths.filter((path) => path !== workspace && isWithin(path, workspace) && tryLstat(path));
};

/**
 * The tracked files to name inside hidden folders, which a sandbox may otherwise show as empty. A git
 * that is not started through the PATH then fails on them, and one is enough to stop a whole commit.
 */
function standInsFor(setup: WorkspaceSetup, hidden: string[]): string[] {
  const { samples } = trackedOf(setup);
  const groups = hidden.map((folder) =>
    (samples.get(folder) ?? []).filter((path) => tryLstat(path)?.isFile()),
  );
  const all = groups.flat();
  return all.length <= MAX_SAMPLES ? all : groups.flatMap((files) => files.slice(0, 1));
}

export async function hideDenied(setup: WorkspaceSetup, boundary: Boundary): Promise<Boundary> {
  const hasRules = denialsOf(setup).length > 0;
  const denied = hasRules ? await pathsToHide(setup) : [];
  const hidden = [...new Set([...boundary.hidden, ...denied])];
  const own = inWorkspace(setup, hidden);
  if (denied.length + own.length === 0) return boundary;
  // A part of the boundary that lies in a denied folder would expose that folder.
  const open = (paths: string[]) => paths.filter((path) => !isWithinAny(path, denied));
  return {
    ...boundary,
    writable: open(boundary.writable),
    temp: open(boundary.temp),
    frozen: open(boundary.frozen),
    hidden: [...hidden, ...standInsFor(setup, own)],
    exposed: [...open(boundary.exposed), scriptFolderOf(setup)],
  };
}

export async function withGitView(
  setup: WorkspaceSetup,
  boundary: Boundary,
  launch: Launch,
): Promise<Launch> {
  const own = inWorkspace(setup, boundary.hidden);
  const { PATH } = launch.env;
  const program = own.length > 0 && findProgram("git", PATH);
  if (!program) return launch;
  const folder = scriptFolderOf(setup);
  const [file, script] = [join(folder, "git"), Buffer.from(gitScript(program, outermostOf(own)))];
  if (!readSmallFile(file)?.equals(script)) await replaceFile(file, script, 0o755);
  return { ...launch, env: { ...launch.env, PATH: folder + delimiter + PATH } };
}
