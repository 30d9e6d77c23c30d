// A file for each process that the host runs, by which the next host stops them if this one dies.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { homePaths } from "#protocol/node/home";
import { namesIn, readTextFile } from "../../base/files.ts";
import { isStillThere, sightingOf } from "../../base/process-identity.ts";
import { ProcessTree } from "./process-tree.ts";

export class PidFiles {
  private readonly folder;

  constructor(home: string) {
    this.folder = join(homePaths(home).run, "processes");
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  /** Call it before the start too. Until the pid is known, the id in the environment marks a job. */
  enter(id: string, pid?: number): void {
    const seen = pid === undefined ? undefined : sightingOf(pid);
    try {
      // Appended, since ext4 flushes a file that is written over.
      writeFileSync(this.pathOf(id), seen ? `${seen.pid} ${seen.started}` : "", { flag: "a" });
    } catch {
      // Commands must run on a full disk, if only to free it.
    }
  }

  remove(id: string): void {
    rmSync(this.pathOf(id), { force: true });
  }

  /** Nothing can read or steer what a dead host left running. */
  async stopLeftovers(): Promise<void> {
    const stop = async (id: string) => {
      const [pid, started] = (readTextFile(this.pathOf(id)) ?? "").split(" ");
      const isThere = started && isStillThere({ pid: Number(pid), started });
      await new ProcessTree(isThere ? Number(pid) : undefined, [id], 0).stop();
      this.remove(id);
    };
    await Promise.allSettled(namesIn(this.folder).map(stop));
  }

  private pathOf(id: string): string {
    return join(this.folder, id);
  }
}
