// Which files a session's commands may read and change.
import { dirname } from "node:path";
import { socketPathOf } from "#protocol";
import { realPathOf } from "../../../base/real-path.ts";
import { type Site, isHidden, isWithinAny, placesOf } from "../../../policy/places.ts";
import type { Boundary } from "../../../sandbox/boundary.ts";
import { type Caches, prepareCaches } from "../../../sandbox/caches.ts";
import { prepareGitFolders } from "../../../sandbox/git-folders.ts";
import { socketsOf } from "../../../sandbox/sockets.ts";

export interface Layout {
  boundary: Boundary;
  caches?: Caches;
}

export async function layoutOf(site: Site, isReadOnly: boolean): Promise<Layout> {
  const places = placesOf(site);
  const { home, workspace, exposed } = places;
  // For a home with a long path, the daemon's socket is in the temp folder.
  const socketFolder = realPathOf(dirname(await socketPathOf(site.config.home, "daemon")));
  const hidden = isWithinAny(socketFolder, places.hidden)
    ? places.hidden
    : [...places.hidden, socketFolder];
  const closed = { hidden, exposed, sockets: socketsOf(home, site.env) };
  if (isReadOnly) return { boundary: { ...closed, writable: [], temp: [], frozen: [] } };

  const git = isWithinAny(workspace, places.writable)
    ? prepareGitFolders(workspace)
    : { writable: [], frozen: [] };
  const caches = prepareCaches(home, workspace, site.env);
  const writable = [...places.writable, ...git.writable, ...caches.folders];
  const frozen = git.frozen.map((path) => realPathOf(path));
  const boundary = {
    ...closed,
    writable: writable.filter((path) => !isHidden(path, places)),
    temp: places.temp,
    // One of them may be a link, and freezing its target must not bring that to light.
    frozen: frozen.filter((path) => isWithinAny(path, writable) && !isHidden(path, places)),
  };
  return { boundary, caches };
}
