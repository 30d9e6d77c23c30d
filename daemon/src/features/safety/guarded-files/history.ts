// Tells what git's own checkout, merge or pull wrote from what a command wrote.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { tryLstat } from "../../../base/files.ts";
import { relativePosix } from "../../../base/real-path.ts";
import type { Repository } from "../../../base/repository.ts";
import type { Entry } from "../../../policy/guarded/reader.ts";

/** The commits that an operation under way, or just done, takes its files from. */
const SOURCES = [
  "HEAD",
  "MERGE_HEAD",
  "CHERRY_PICK_HEAD",
  "REBASE_HEAD",
  "ORIG_HEAD",
  "HEAD^2",
  "HEAD@{1}",
];
const MERGE_FILES = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "REVERT_HEAD", "SQUASH_MSG"];
const RECENT = "--max-count=100";
const MAX_MERGED_VERSIONS = 8;
const conflictMarker = /^(([<|>])\2{6}( [^$`]*)?|={7})$/;

/** Runs git with these arguments, and gives its output, or nothing if it failed. */
type AskGit = (args: string[], stdin?: string) => Promise<string | undefined>;

export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

const linesOf = (text = "") => text.split(/\r?\n/).filter(Boolean);

/** Its ids as a blob: as it is, and as it was before git gave it other line ends. */
function blobIdsOf({ bytes }: Entry, idLength: number): string[] {
  const plain = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return [bytes, plain].map((content) =>
    createHash(idLength === 40 ? "sha1" : "sha256")
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest("hex"),
  );
}

/** The recent commits of one repository. */
export class History {
  private commits: Promise<{ all: string[]; foreign: string[] }> | undefined;

  /** `wasRunning` says whether a sandboxed command ran at any time between two others. */
  constructor(
    private readonly repository: Repository,
    private readonly git: AskGit,
    private readonly wasRunning: (from: number, to: number) => boolean,
  ) {}

  /** Whether the file is now as commits that no command made would have it. */
  async explains({ path, before, after }: Change): Promise<boolean> {
    const { all, foreign } = await (this.commits ??= this.listCommits());
    const name = relativePosix(this.repository.root, path);
    if (all.length === 0 || name.includes("\n") || after?.kind === "other") return false;
    const [head = ""] = all;
    const holds = (entry: Entry | undefined, id = "") =>
      entry !== undefined && blobIdsOf(entry, head.length).includes(id);
    const found = await this.git(
      ["cat-file", "--batch-check=%(objectname)"],
      all.map((commit) => `${commit}:${name}\n`).join(""),
    );
    const ids = linesOf(found).map((line) => (line.endsWith(" missing") ? undefined : line));
    if (ids.length !== all.length) return false;
    const idAt = (commit: string) => ids[all.indexOf(commit)];
    const versions = [...new Set(foreign.flatMap((commit) => idAt(commit) ?? []))];

    if (!after) {
      const stashed = await this.git(["rev-parse", "-q", "--verify", `refs/stash^3:${name}`]);
      if (holds(before, stashed?.trim())) return true;
      if (![...new Set(ids)].some((id) => holds(before, id))) return false;
      const isReverted = !idAt(head) && (await this.lastSteps()).startsWith("revert:");
      return isReverted || this.wasRemoved(name, foreign);
    }
    for (const id of versions.filter((each) => holds(after, each))) {
      const [newest = ""] = foreign.filter((commit) => idAt(commit) === id);
      if (await this.hasModeOf(after, newest, name)) return true;
    }
    if (before?.kind !== "file" || after.kind !== "file" || before.mode !== after.mode)
      return false;
    const isMerging = MERGE_FILES.some((file) => tryLstat(join(this.repository.gitDir, file)));
    if (!isMerging && !(holds(after, idAt(head)) && (await this.hasJustMerged()))) return false;
    return this.isBlendOf(before, after, versions.slice(0, MAX_MERGED_VERSIONS));
  }

  private async listCommits() {
    const list = (...args: string[]) => this.git(["rev-list", "--ignore-missing", ...args, "--"]);
    const [sources, ancestors, recent, unfetched, reflog] = await Promise.all([
      // One that names nothing can fail the whole call.
      Promise.all(SOURCES.map((source) => list("--timestamp", "--max-count=1", source))),
      list("--timestamp", RECENT, "HEAD"),
      list("--timestamp", RECENT, "--all"),
      list("--max-count=5000", "--all", ...SOURCES.slice(0, 5), "--not", "--remotes", "FETCH_HEAD"),
      this.git(["log", "-g", "--all", "--no-show-signature", "--max-count=500", "--format=%H %gs"]),
    ]);
    if (unfetched === undefined) return { all: [], foreign: [] };
    const dates = new Map<string, number>();
    for (const line of linesOf([...sources, ancestors, recent].join(""))) {
      const [seconds, id = ""] = line.split(" ");
      dates.set(id, Number(seconds) * 1000);
    }
    const committed = reflog?.match(/^\w+(?= commit)/gm) ?? [];
    const local = new Set([...linesOf(unfetched), ...committed]);
    const all = [...dates.keys()];
    const foreign = all.filter(
      (id) => !local.has(id) || !this.isFromSandbox(id, dates.get(id) ?? 0),
    );
    return { all, foreign };
  }

  /** A command can choose a commit's date, and not when its file was made. */
  private isFromSandbox(id: string, date: number): boolean {
    const file = tryLstat(join(this.repository.commonDir, "objects", id.slice(0, 2), id.slice(2)));
    const madeAt = file && (file.birthtimeMs || file.mtimeMs);
    return madeAt ? this.wasRunning(madeAt, madeAt) : this.wasRunning(date, date + 1000);
  }

  /** Making a committed hook executable switches it on. */
  private async hasModeOf({ kind, mode }: Entry, commit: string, name: string): Promise<boolean> {
    const line = await this.git([
      "--literal-pathspecs",
      "ls-tree",
      "--full-tree",
      commit,
      "--",
      name,
    ]);
    return line?.startsWith(kind === "link" ? "120000" : mode & 0o100 ? "100755" : "100") === true;
  }

  /** Whether HEAD, or what is being merged, lacks the file, and no command's commit removed it. */
  private async wasRemoved(name: string, foreign: string[]): Promise<boolean> {
    for (const source of SOURCES.slice(0, 4)) {
      const tip = (await this.git(["rev-parse", "-q", "--verify", source]))?.trim();
      if (!tip || (await this.git(["rev-parse", "-q", "--verify", `${tip}:${name}`]))) continue;
      const own = ["--literal-pathspecs", "rev-list", "--max-count=1", "--stdin", tip, "--", name];
      const remover = await this.git(own, foreign.map((id) => `^${id}\n`).join(""));
      if (remover === "") return true;
    }
    return false;
  }

  /** What moved HEAD lately, a line each, newest first. */
  private async lastSteps(): Promise<string> {
    const args = ["log", "-g", "--no-show-signature", "--max-count=5", "--format=%gs"];
    return (await this.git(args)) ?? "";
  }

  private async hasJustMerged(): Promise<boolean> {
    return /^(merge|pull|rebase|cherry-pick|revert)\b/m.test(await this.lastSteps());
  }

  /** Where both sides changed a file, git writes lines of each, and its marks round a conflict. */
  private async isBlendOf(before: Entry, after: Entry, ids: string[]): Promise<boolean> {
    const [had, has] = [linesOf(before.bytes.toString()), linesOf(after.bytes.toString())];
    const texts = await Promise.all(ids.map((id) => this.git(["cat-file", "blob", id])));
    const versions = texts.map((text) => new Set(linesOf(text)));
    const known = new Set([...had, ...versions.flatMap((lines) => [...lines])]);
    const kept = new Set(has);
    return (
      versions.length > 0 &&
      has.every((line) => known.has(line) || conflictMarker.test(line)) &&
      had.every((line) => kept.has(line) || versions.some((lines) => !lines.has(line)))
    );
  }
}
