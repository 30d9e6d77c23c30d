// What a worktree has changed, as a person reviews it.
import { createReadStream } from "node:fs";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { GitFileDiff, Result, Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { mayHoldSecrets } from "../../../policy/secret-files.ts";
import type { Secrets } from "../../../policy/secrets.ts";
import { checkoutsOf } from "../../../workspace/checkouts.ts";
import type { Git } from "../../../workspace/git.ts";
import { withScratchFolder } from "../../../workspace/operations/operation.ts";
import { headOf, refusal } from "./work.ts";

/** Past this, files are listed without their lines. */
const MAX_DIFF_BYTES = 2 * 2 ** 20;
const MAX_FILES = 1000;
/** The user's settings must not change the form, and no program of the repository's may run. */
const DIFF = [
  "--literal-pathspecs -c core.bigFileThreshold=512k -c diff.suppressBlankEmpty=false diff",
  "--raw --numstat --patch -z --no-renames --no-color --no-ext-diff --no-textconv",
  "--src-prefix=a/ --dst-prefix=b/ --submodule=short --ignore-submodules=dirty",
].flatMap((words) => words.split(" "));

export interface DiffSite {
  home: string;
  secrets: Secrets;
}

const quoted = (name: string) => (/[\p{Cc}"\\]/u.test(name) ? JSON.stringify(name) : name);
const titleOf = (path: string) => `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}`;

/** `revisions` are the arguments of `git diff`. */
export async function gitDiff({ home, secrets }: DiffSite, git: Git, revisions: string[]) {
  const output = await withScratchFolder(home, async (folder) => {
    const file = join(folder, "diff");
    await git.run(...DIFF, `--output=${file}`, ...revisions);
    return text(createReadStream(file, { end: MAX_DIFF_BYTES }));
  });
  const [, summary = "", patch = ""] = /^([^]*?\0)(?:\0([^]*)|[^\0]*)$/.exec(output) ?? [];
  const isCut = Buffer.byteLength(output) > MAX_DIFF_BYTES;
  const sections = patch.split(/(?<=\n)(?=diff --git )/).slice(0, isCut ? -1 : undefined);
  const byTitle = new Map(sections.map((section) => [section.split("\n", 1)[0], section]));
  const letters = new Map(
    [...summary.matchAll(/:\d{6} [^\0]* (\w)\0([^\0]+)/g)].map(([, letter, path]) => [
      path,
      letter,
    ]),
  );
  const counted = [...summary.matchAll(/\0([\d-]+)\t([\d-]+)\t([^\0]+)(?=\0)/g)];
  const files = counted.slice(0, MAX_FILES).map(([, added, removed, path = ""]): GitFileDiff => {
    // Their old values are in no file any more, so the mask would not know them.
    const section = mayHoldSecrets(path) ? undefined : byTitle.get(titleOf(path));
    const [header = "", ...hunks] = secrets.mask(section ?? "").split(/(?<=\n)(?=@@ )/);
    const letter = letters.get(path);
    return {
      path,
      status: letter === "A" ? "added" : letter === "D" ? "deleted" : "modified",
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      header,
      hunks: hunks.map((hunk, index) => ({ id: String(index), text: hunk })),
    };
  });
  return { files, unlisted: counted.length - files.length };
}

export async function diffOfWorktree(
  setup: DiffSite,
  git: Git,
  worktree: Worktree,
): Promise<Result<"worktree/diff">> {
  const main = git.at(worktree.repository);
  const [first] = await checkoutsOf(main);
  const named = worktree.base && (await main.commitOf(`refs/heads/${worktree.base}`));
  const base = named ? worktree.base : first?.branch;
  const head = await headOf(git, worktree);
  const start = await main.ask(["merge-base", named || "HEAD", head]);
  if (!start) throw refusal(worktreeMessages.noCommonHistory());
  if (worktree.missing) return { base, ...(await gitDiff(setup, main, [start, head, "--"])) };

  // New files show in a diff only once an index names them. The worktree's own stays as it is.
  return withScratchFolder(setup.home, async (folder) => {
    const there = git.at(worktree.path);
    const GIT_INDEX_FILE = join(folder, "index");
    const index = resolve(worktree.path, await there.run("rev-parse", "--git-path", "index"));
    await cp(index, GIT_INDEX_FILE, { preserveTimestamps: true });
    const drafting = there.with({ variables: { GIT_INDEX_FILE } });
    // It reports a failure for an empty repository inside, and still adds the rest.
    await drafting.attempt(["add", "--intent-to-add", "--ignore-errors", "--ignore-removal", "."]);
    return { base, ...(await gitDiff(setup, drafting, [start, "--"])) };
  });
}
