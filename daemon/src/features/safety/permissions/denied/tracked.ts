// The denied and hidden files that git's index has.
import { dirname, join, relative } from "node:path";
import { tryLstat } from "../../../../base/files.ts";
import { isWithin } from "../../../../base/real-path.ts";
import { ancestorsOf } from "../../../../base/repository.ts";
import { yieldIfBusy } from "../../../../base/steps.ts";
import { type WorkspaceSetup, placesOf } from "../../../../policy/places.ts";
import { entriesOf } from "../../../../workspace/git.ts";
import { type Asker, deniedPathspecs, literally } from "./ask-git.ts";
import { perRules } from "./rules.ts";

export const MAX_SAMPLES = 32;

export function hiddenInWorkspace(setup: WorkspaceSetup): string[] {
  const { hidden, workspace } = placesOf(setup);
  return hidden.filter((path) => path !== workspace && isWithin(path, workspace));
}

export class Tracked {
  /** As of the last refresh. There may be others among them. */
  files: { path: string; blob: string }[] = [];
  /** The first few of them below each folder. */
  samples = new Map<string, string[]>();
  private version: string | undefined;

  async refresh(setup: WorkspaceSetup, git: Asker): Promise<void> {
    const stats = tryLstat(join(git.gitDir, "index"));
    const version = `${stats?.ino} ${stats?.ctimeMs}`;
    const hidden = hiddenInWorkspace(setup)
      .filter((path) => isWithin(path, git.root))
      .map((path) => literally(relative(git.root, path) || "."));
    const specs = [...deniedPathspecs(setup, git), ...hidden];
    if (version === this.version || specs.length === 0) return;
    const { stdout } = await git.ask(["ls-files", "-sz", "--", ...specs]);
    const [files, samples] = [[] as Tracked["files"], new Map<string, string[]>()];
    for (const entry of entriesOf(stdout.toString())) {
      const [, blob, name] = /^100\d+ (\w+) \d\t(.+)/s.exec(entry) ?? [];
      if (!blob || !name) continue;
      const path = join(git.root, name);
      files.push({ path, blob });
      for (const folder of ancestorsOf(dirname(path))) {
        const some = samples.get(folder) ?? [];
        if (some.length >= MAX_SAMPLES) break;
        samples.set(folder, [...some, path]);
      }
      await yieldIfBusy();
    }
    [this.files, this.samples, this.version] = [files, samples, version];
  }
}

export const trackedOf = perRules(() => new Tracked());
