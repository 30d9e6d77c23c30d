// Changes the disk: takes out what a command left, keeps it in the Orca home, and writes what was there.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  renameSync,
  rmSync,
  rmdirSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, parse, relative } from "node:path";
import { tryLstat } from "../../../base/files.ts";
import { newId } from "../../../base/ids.ts";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { ancestorsOf } from "../../../base/repository.ts";
import type { Entry } from "../../../policy/guarded/reader.ts";
import type { Scope } from "../../../policy/guarded/survey.ts";
import { isWithinAny } from "../../../policy/places.ts";

const [OWNER, ENTER] = [0o700, 0o100];

export class Restorer {
  /** The folder with what was taken out, once there is any. */
  keptIn: string | undefined;

  constructor(
    private readonly orcaHome: string,
    private readonly scope: Scope,
  ) {}

  /** Makes a real path hold `wanted`, or nothing. */
  restore(path: string, wanted: Pick<Entry, "kind" | "bytes" | "mode"> | undefined): void {
    this.clearWayTo(path);
    this.takeOut(path);
    if (wanted?.kind === "link") symlinkSync(wanted.bytes, path);
    if (wanted?.kind !== "file") return;
    writeFileSync(path, wanted.bytes, { flag: "wx", mode: wanted.mode });
    chmodSync(path, wanted.mode);
  }

  /** A command could hide what it wrote by closing a folder above it. */
  reopenAbove(paths: string[], since: number): void {
    for (const folder of new Set(paths.flatMap((path) => ancestorsOf(dirname(path)).reverse()))) {
      const stats = isWithinAny(folder, this.scope.writable) ? tryLstat(folder) : undefined;
      if (!stats?.isDirectory() || stats.mode & ENTER) continue;
      if (stats.ctimeMs >= since && realPathOf(folder) === folder)
        chmodSync(folder, stats.mode | OWNER);
    }
  }

  /** Removes the folders between a path and its owner that hold nothing any more. */
  tidy(path: string, owner: string): void {
    try {
      for (const folder of ancestorsOf(dirname(path)))
        if (folder !== owner && isWithin(folder, owner) && !folder.includes(".git"))
          rmdirSync(folder);
    } catch {
      // The folder is not empty.
    }
  }

  /** Orca must not write through a link that a command made, nor be stopped by a mode that it set. */
  private clearWayTo(path: string): void {
    for (const folder of ancestorsOf(dirname(path)).reverse()) {
      if (!isWithinAny(folder, this.scope.writable)) continue;
      const stats = tryLstat(folder);
      if (!stats?.isDirectory()) {
        this.takeOut(folder);
        mkdirSync(folder);
      } else if ((stats.mode & OWNER) !== OWNER) chmodSync(folder, stats.mode | OWNER);
    }
  }

  private takeOut(path: string): void {
    const stats = tryLstat(path);
    if (!stats) return;
    const { workspace } = this.scope;
    const day = new Date().toISOString().slice(0, 10);
    this.keptIn ??= join(this.orcaHome, "guarded", "taken", newId(day));
    let copy = join(
      this.keptIn,
      relative(isWithin(path, workspace) ? workspace : parse(path).root, path),
    );
    // What was kept earlier may be a link.
    for (const place of ancestorsOf(copy).reverse())
      if (isWithin(place, this.keptIn) && tryLstat(place)?.isDirectory() === false)
        copy = join(this.keptIn, newId("again"));
    mkdirSync(dirname(copy), { recursive: true, mode: OWNER });
    if (stats.isDirectory() || (stats.isFile() && !(stats.mode & 0o400)))
      chmodSync(path, stats.mode | OWNER);
    try {
      renameSync(path, copy);
    } catch {
      // The Orca home is on another file system. A FIFO or a socket has no content to keep.
      if (!stats.isFIFO() && !stats.isSocket())
        cpSync(path, copy, { recursive: true, verbatimSymlinks: true });
      rmSync(path, { recursive: true });
    }
  }
}
