// Which files a session's commands may read and change.
import { dirname } from "node:path";
import { socketPathOf } from "#protocol";
import { realPathOf } from "../../../base/real-path.ts";
import { type WorkspaceSetup, isHidden, isWithinAny, placesOf } from "../../../policy/places.ts";
import type { Boundary } from "../../../sandbox/boundary.ts";
import { type Caches, prepareCaches } from "../../../sandbox/caches.ts";
import { outerGitFolderOf } from "../../../sandbox/git-folders.ts";
import { socketsOf } from "../../../sandbox/sockets.ts";

export interface Layout {
  boundary: Omit<Boundary, "frozen">;
  caches?: Caches;
}

export async function layoutOf(setup: WorkspaceSetup, isReadOnly: boolean): Promise<Layout> {
  const places = placesOf(setup);
  const { home, workspace, exposed } = places;
  // For a home with a long path, the daemon's socket is in the temp folder.
  const socketFolder = realPathOf(dirname(await socketPathOf(setup.config.home, "daemon")));
  const hidden = isWithinAny(socketFolder, places.hidden)
    ? places.hidden
    : [...places.hidden, socketFolder];
  const closed = { hidden, exposed, sockets: socketsOf(home, setup.env) };
  if (isReadOnly) return { boundary: { ...closed, writable: [], temp: [] } };

  const git = isWithinAny(workspace, places.writable) && outerGitFolderOf(workspace);
  const caches = prepareCaches(home, workspace, setup.env);
  const writable = [...places.writable, ...(git ? [git] : []), ...caches.folders];
  const boundary = {
    ...closed,
    writable: writable.filter((path) => !isHidden(path, places)),
    temp: places.temp,
  };
  return { boundary, caches };
}
