// Moves a checkout's HEAD, by a commit or a fast-forward. Git works on a copy of the index, while
// Orca holds the real one's lock under its own name. It has happened once HEAD has moved.
import { existsSync } from "node:fs";
import { cp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ErrorCode, OrcaError, codeOf } from "#protocol";
import { gitMessages } from "#protocol/messages/daemon/git";
import { requireRepository } from "../checkouts.ts";
import type { Git } from "../git.ts";
import { type ChangedFile, restoreChangedFiles, saveChangedFiles } from "./changed-files.ts";
import { statsOf } from "./disk.ts";
import { type Intent, Operation } from "./operation.ts";

export interface Advance extends Intent {
  kind: "advance";
  gitDir: string;
  from: string;
  /** Absent for a commit, which git has yet to make. */
  to?: string;
  files?: ChangedFile[];
}

function placesOf({ id, folder, intent: { gitDir } }: Operation<Advance>) {
  const index = join(gitDir, "index");
  const saved = join(folder, "saved");
  return { index, lock: `${index}.lock`, mark: `orca ${id}\n`, draft: `${index}.orca`, saved };
}

const busy = (root: string, lock: string) =>
  new OrcaError(gitMessages.locked({ root, lock }), ErrorCode.conflict);

export async function settleAdvance(operation: Operation<Advance>): Promise<undefined> {
  const { path, gitDir, from, to, files } = operation.intent;
  if (!existsSync(gitDir)) return;
  const { index, lock, mark, draft, saved } = placesOf(operation);
  const git = operation.git.at(path);
  const mayBeOurs = Number((await statsOf(lock))?.size) === mark.length;
  const holdsLock = mayBeOurs && (await readFile(lock, "utf8")) === mark;
  const head = existsSync(path) ? await git.commitOf("HEAD") : undefined;
  const hasMoved = to ? head === to : head !== from;
  if (head && !hasMoved && files) await restoreChangedFiles(git, from, files, saved);
  if (head && hasMoved && existsSync(draft)) {
    if (holdsLock) await rename(draft, index);
    else if (existsSync(lock)) throw busy(path, lock);
    // The user has removed the lock, and may have staged something since.
    else await git.ask(["read-tree", "-m", "-i", from, head]);
  }
  for (const file of [draft, `${draft}.lock`, ...(holdsLock ? [lock] : [])])
    await rm(file, { force: true });
}

async function advance(
  home: string,
  git: Git,
  { from, to }: Pick<Advance, "from" | "to">,
  work: (git: Git) => Promise<unknown>,
): Promise<void> {
  const { root, gitDir, commonDir } = requireRepository(git.cwd);
  const ref = await git.ask(["symbolic-ref", "-q", "HEAD"]);
  const locked = [
    ...["HEAD", "ORIG_HEAD", "AUTO_MERGE"].map((name) => join(gitDir, name)),
    ...["packed-refs", ...(ref ? [ref] : [])].map((name) => join(commonDir, name)),
  ];
  const intent: Advance = { kind: "advance", commonDir, path: root, gitDir, locked, from, to };
  const operation = await Operation.begin(home, git, intent);
  const { index, lock, mark, draft, saved } = placesOf(operation);
  try {
    await writeFile(lock, mark, { flag: "wx", flush: true }).catch(async (error: unknown) => {
      if (codeOf(error) === "EEXIST") throw busy(root, lock);
      await rm(lock, { force: true });
      throw error;
    });
    if ((await git.commitOf("HEAD")) !== from) throw new OrcaError(gitMessages.moved({ root }));
    // By the index's time, git tells which files may have changed unseen.
    if (existsSync(index)) {
      await cp(index, `${draft}.lock`, { preserveTimestamps: true });
      await rename(`${draft}.lock`, draft);
    }
    if (to) await operation.update({ files: await saveChangedFiles(git, from, to, saved) });
    await work(operation.git.with({ variables: { GIT_INDEX_FILE: draft } }));
  } finally {
    await operation.settle(settleAdvance);
  }
}

export async function commitAll(home: string, git: Git, message: string): Promise<void> {
  if (await git.run("ls-files", "--unmerged"))
    throw new OrcaError(gitMessages.unresolvedConflicts({ cwd: git.cwd }), ErrorCode.conflict);
  await advance(home, git, { from: await git.run("rev-parse", "HEAD") }, async (drafting) => {
    await drafting.run("add", "--all");
    await drafting.run("commit", "-q", `--message=${message}`);
  });
}

/** Git refuses to overwrite an uncommitted change, or an untracked or ignored file. */
export const fastForward = (home: string, git: Git, from: string, to: string): Promise<void> =>
  advance(home, git, { from, to }, (drafting) =>
    drafting.run("merge", "-q", "--ff-only", "--no-overwrite-ignore", "--no-autostash", to),
  );
