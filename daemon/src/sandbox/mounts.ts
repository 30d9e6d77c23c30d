// A boundary as the mounts that make it, in the words of the launcher and of bubblewrap.
import { dirname } from "node:path";
import { kindOf } from "../base/files.ts";
import { isWithin, realPathOf } from "../base/real-path.ts";
import {
  type Boundary,
  type Layer,
  accessIn,
  foldersToPin,
  layersOf,
  mayExist,
} from "./boundary.ts";

/** `--cover` hides whatever is at its path. The rest are bubblewrap's options. */
export type Mount =
  | [option: "--bind" | "--ro-bind" | "--symlink", source: string, path: string]
  | [option: "--cover" | "--tmpfs", path: string];

/** It names paths that may be missing, which whoever makes the mounts has to look at anyway. */
export function mountsOf(boundary: Boundary): Mount[] {
  // No command can connect to these. It must not replace one, or read the files of a login session.
  const open = [...boundary.writable, ...boundary.temp, "/run/user"];
  const sockets = boundary.sockets.filter((path) => open.some((folder) => isWithin(path, folder)));
  const layers = layersOf({ ...boundary, hidden: [...boundary.hidden, ...sockets] });
  const accessAt = accessIn(layers);
  const pins = foldersToPin(layers, mayExist).map((path): Layer => ({ path, access: "write" }));
  const uncoveredAt = accessIn(layersOf({ ...boundary, temp: [], hidden: [] }));

  const mountOf = ({ path, access }: Layer): Mount[] => {
    const isBuried = accessAt(dirname(path)) === "none";
    if (access !== "none") {
      // A hidden folder has lost its links. One that is made again opens no more than its target is.
      const real = isBuried ? realPathOf(path) : path;
      if (real !== path) return [["--symlink", real, path]];
      return [[access === "write" ? "--bind" : "--ro-bind", path, path]];
    }
    if (!isBuried)
      return [[sockets.includes(path) && kindOf(path) === "folder" ? "--tmpfs" : "--cover", path]];
    // A file that is named inside a hidden folder keeps its place, or git would commit it as deleted.
    const isStandIn = uncoveredAt(path) === "write" && kindOf(path) === "file";
    return isStandIn ? [["--ro-bind", "/dev/null", path]] : [];
  };
  return [...pins, ...layers].sort((a, b) => a.path.length - b.path.length).flatMap(mountOf);
}

/** bubblewrap fails on a path that is missing, and follows links. */
export function inBubblewrapsWords(mounts: Mount[]): string[] {
  const sealed = new Set<string>();
  const words = mounts.flatMap((mount) => {
    const [option, first, path = first] = mount;
    if (option === "--symlink") return mount;
    const kind = realPathOf(path) === path && kindOf(path);
    if (option !== "--cover" || !kind) return kind ? mount : [];
    if (kind === "file") return ["--ro-bind", "/dev/null", path];
    sealed.add(path);
    return ["--tmpfs", path];
  });
  // Last, once their mount points are made: a write there must fail, and not just vanish.
  return [...words, ...[...sealed].flatMap((path) => ["--remount-ro", path])];
}
