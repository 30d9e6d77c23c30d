// The versions of denied files in git's history, also under the names that they had before.
import { join, relative } from "node:path";
import { yieldIfBusy } from "../../../../base/steps.ts";
import type { WorkspaceSetup } from "../../../../policy/places.ts";
import { entriesOf } from "../../../../workspace/git.ts";
import { type Asker, deniedPathspecs, isWhole, literally } from "./ask-git.ts";
import { isDenied } from "./rules.ts";

const MAX_RENAMES_IN_A_ROW = 8;
const ALL_TIPS = ["--all", "--reflog"];

interface Change {
  commit: string;
  /** Git's letter: A for added, R for renamed, and so on. */
  kind: string;
  blobs: string[];
  from: string;
  to: string;
}

export class History {
  /** Whether git has failed to give some of it. */
  hasGaps = false;
  private tips: string[] = [];

  /** The blobs of the commits that have come since the last call, newest first. */
  async newBlobs(setup: WorkspaceSetup, git: Asker): Promise<string[]> {
    const specs = deniedPathspecs(setup, git);
    if (specs.length === 0) return [];
    const tips = await this.commits(git, ["--no-walk", ...ALL_TIPS]);
    const old = new Set(this.tips);
    const fresh = tips.filter((tip) => !old.has(tip));
    const range = [...fresh, ...this.tips.map((tip) => `^${tip}`)];
    this.tips = tips;
    if (fresh.length === 0) return [];

    let changes = await this.changesTo(git, range, specs, (path) => isDenied(setup, path));
    const blobs = [changes.flatMap((change) => change.blobs)];
    for (let round = 0; round < MAX_RENAMES_IN_A_ROW && changes.length > 0; round++) {
      changes = await this.changesBefore(git, changes);
      blobs.push(changes.flatMap((change) => change.blobs));
    }
    return blobs.flat();
  }

  /** For the files that came by a rename: the changes to them under their old names. */
  private async changesBefore(git: Asker, changes: Change[]): Promise<Change[]> {
    const added = changes.filter(({ kind }) => kind === "A");
    const names = new Set(added.map(({ to }) => to));
    const commits = [...new Set(added.map(({ commit }) => commit))];
    const renames = await this.diffs(git, commits, ["-M", "--diff-filter=R"], (to) =>
      names.has(to),
    );
    if (renames.length === 0) return [];
    const oldNames = new Set(renames.map(({ from }) => from));
    const specs = [...oldNames].map((path) => literally(relative(git.root, path)));
    const range = renames.map(({ commit }) => commit);
    return this.changesTo(git, range, specs, (path) => oldNames.has(path));
  }

  private async changesTo(
    git: Asker,
    range: string[],
    specs: string[],
    isWanted: (path: string) => boolean,
  ): Promise<Change[]> {
    const walk = ["--ignore-missing", "--full-history", "--stdin", "--", ...specs];
    const commits = await this.commits(git, walk, range);
    return this.diffs(git, commits, ["-m", "--root", "--", ...specs], isWanted);
  }

  private async commits(git: Asker, args: string[], lines?: string[]): Promise<string[]> {
    return (await this.output(git, ["rev-list", ...args], lines)).split("\n").filter(Boolean);
  }

  private async diffs(
    git: Asker,
    commits: string[],
    args: string[],
    isWanted: (path: string) => boolean,
  ): Promise<Change[]> {
    if (commits.length === 0) return [];
    const output = await this.output(git, ["diff-tree", "--stdin", "-r", "-z", ...args], commits);
    const fields = entriesOf(output).values();
    const nextPath = () => join(git.root, fields.next().value ?? "");
    const changes: Change[] = [];
    let commit = "";
    for (const field of fields) {
      const [, before = "", after = "", kind] = /^:\d+ \d+ (\w+) (\w+) (\w)/.exec(field) ?? [];
      if (!kind) {
        commit = field;
        continue;
      }
      const from = nextPath();
      const to = kind === "R" ? nextPath() : from;
      const blobs = [after, before].filter((id) => /[^0]/.test(id));
      if (isWanted(to)) changes.push({ commit, kind, blobs, from, to });
      await yieldIfBusy();
    }
    return changes;
  }

  private async output(git: Asker, args: string[], lines?: string[]): Promise<string> {
    const result = await git.ask(args, lines);
    this.hasGaps ||= !isWhole(result);
    return result.stdout.toString();
  }
}
