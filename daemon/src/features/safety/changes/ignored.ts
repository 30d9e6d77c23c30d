// Which folders hold output and data, and not source. Their changes are undone like any others,
// and would only drown a review.
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { kindOf, textOrEmpty } from "../../../base/files.ts";
import { foldersAbove } from "./versions.ts";

/** Where there is no git to say. */
const USUALLY_BUILT = /(^|\/)(build|dist|out|target|obj|coverage|node_modules|\.cache)$/;

/** Paths are relative to the root. It remembers ignore files, so each finding makes its own. */
export class IgnoredFolders {
  private readonly rules = new Map<string, Ignore | undefined>();
  private readonly verdicts = new Map<string, boolean>();

  constructor(private readonly root: string) {}

  /** The topmost one that holds a path. That of a folder ends in a slash, and it holds itself. */
  holderOf(path: string): string | undefined {
    return foldersAbove(`${path}.`).find((folder) => folder && this.isIgnored(folder));
  }

  /** As in git, the nearest file with a rule for the path decides. */
  private isIgnored(folder: string): boolean {
    const known = this.verdicts.get(folder);
    if (known !== undefined) return known;
    const above = foldersAbove(folder).reverse();
    const verdict = above
      .map((each) => this.rulesIn(each)?.test(`${each ? folder.slice(each.length + 1) : folder}/`))
      .find((each) => each?.ignored || each?.unignored);
    const isInGit = () => above.some((each) => kindOf(join(this.root, each, ".git")));
    const isIgnored = verdict?.ignored ?? (USUALLY_BUILT.test(folder) && !isInGit());
    this.verdicts.set(folder, isIgnored);
    return isIgnored;
  }

  private rulesIn(folder: string): Ignore | undefined {
    if (!this.rules.has(folder)) {
      const texts = [".git/info/exclude", ".gitignore"].map((name) =>
        textOrEmpty(join(this.root, folder, name)),
      );
      const options = { ignoreCase: false, allowRelativePaths: true };
      this.rules.set(folder, texts.length > 0 ? ignore(options).add(texts.join("\n")) : undefined);
    }
    return this.rules.get(folder);
  }
}
