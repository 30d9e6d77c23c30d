// What only git can tell about the commits that an undo would take back.
import { basename, dirname, join, resolve } from "node:path";
import { readTextFile } from "../../../../base/files.ts";
import { nonEmptyLines } from "../../../../base/text.ts";
import type { Git } from "./run.ts";

const MAX_COMMITS_TRIED = 40;
const MAX_FOREIGN_COMMITS = 5000;

/** The refs that hold one of these commits, if a remote holds it too. */
export async function pushedRefs(
  git: Git,
  gitDir: string,
  commits: string[],
): Promise<Set<string>> {
  const pushed = new Set<string>();
  // A push takes a commit's ancestors along, so the oldest tell the most.
  for (const commit of commits.slice(0, MAX_COMMITS_TRIED)) {
    const refs = nonEmptyLines(
      await git.read(gitDir, ["for-each-ref", "--format=%(refname)", "--contains", commit]),
    );
    if (refs.some((ref) => ref.startsWith("refs/remotes/")))
      for (const ref of refs) pushed.add(ref);
  }
  return pushed;
}

/** Those of these objects that the repository lacks: all, if it cannot be asked. */
export async function missingAmong(git: Git, gitDir: string, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const answers = await git.read(
    gitDir,
    ["cat-file", "--batch-check", "--buffer"],
    `${ids.join("\n")}\n`,
  );
  return new Set(answers === undefined ? ids : answers.match(/^\S+(?= missing$)/gm));
}

function checkoutOf(gitDir: string): string {
  if (basename(gitDir) === ".git") return dirname(gitDir);
  const pointer = readTextFile(join(gitDir, "gitdir"))?.trim();
  const setting = /^\s*worktree = (.+)/m.exec(readTextFile(join(gitDir, "config")) ?? "")?.[1];
  return resolve(gitDir, pointer ? dirname(pointer) : (setting ?? "."));
}

/** Gives a test of whether other people's commits between these two changed an absolute path. */
export async function changedByOthers(
  git: Git,
  gitDir: string,
  { from, to, own }: { from: string | undefined; to: string; own: string[] },
): Promise<(path: string) => boolean> {
  const range = [
    "--no-merges",
    `--max-count=${MAX_FOREIGN_COMMITS}`,
    to,
    ...(from ? [`^${from}`] : []),
  ];
  const commits = await git.read(gitDir, ["rev-list", ...range]);
  const foreign = nonEmptyLines(commits).filter((id) => !own.includes(id));
  const args = ["diff-tree", "--stdin", "--root", "--no-commit-id", "--name-only", "-r", "-z"];
  const isKnown = commits !== undefined && nonEmptyLines(commits).length < MAX_FOREIGN_COMMITS;
  const names = isKnown
    ? await git.read(gitDir, args, foreign.map((id) => `${id}\n`).join(""))
    : undefined;
  const root = checkoutOf(gitDir);
  const paths = new Set(names?.split("\0").flatMap((name) => (name ? join(root, name) : [])));
  return (path) => (names === undefined ? path.startsWith(`${root}/`) : paths.has(path));
}
