// A mirror's copy of git's index. It stands for the tracked files, until a folder's own are needed.
import { constants, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { IndexFile } from "../../../../workspace/git-index.ts";
import { BLOB, type Entry, ID_ENCODING } from "./tree.ts";

/** Git knows only whether a file is a program. These are the permissions that go with each answer. */
export interface Permissions {
  plain: number;
  program: number;
}

export class IndexedFiles {
  /** A path beside it, for a file that is soon done with. */
  readonly scratch;
  private readonly file;
  private loaded: { index: IndexFile; permissions: Permissions } | undefined;

  constructor(
    folder: string,
    private readonly root: string,
  ) {
    this.file = join(folder, "tracked");
    this.scratch = join(folder, "scratch");
  }

  /** Gives a copy that git can compare the checkout with. `accept` or `discard` must follow. */
  async propose({ bytes }: IndexFile): Promise<string> {
    const copy = `${this.file}.new`;
    await writeFile(copy, bytes, { mode: 0o600 });
    // Git reads a file that is as new as its index, through the repository's filters. This time turns that off.
    utimesSync(copy, 0, 0);
    return copy;
  }

  accept(index: IndexFile, permissions: Permissions): void {
    renameSync(`${this.file}.new`, this.file);
    writeFileSync(`${this.file}.json`, JSON.stringify({ ...permissions, idBytes: index.idBytes }));
    this.loaded = { index, permissions };
  }

  discard(): void {
    rmSync(`${this.file}.new`, { force: true });
  }

  /** The plain ones that lie in the folder itself. */
  filesIn(folder: string): Map<string, Entry> {
    const { index, permissions } = (this.loaded ??= this.load());
    const prefix = `${folder}/`.slice(this.root.length + 1);
    const files = new Map<string, Entry>();
    const [start, end] = index.rangeUnder(prefix);
    for (let entry = start; entry < end; entry++) {
      const [at = 0, name] = [index.offsets[entry], index.pathOf(entry).slice(prefix.length)];
      const slash = name.indexOf("/");
      if (slash >= 0) entry = index.rangeUnder(prefix + name.slice(0, slash + 1))[1] - 1;
      else if (index.isPlainAt(at)) {
        const isProgram = index.modeAt(at) & constants.S_IXUSR;
        const mode = constants.S_IFREG | permissions[isProgram ? "program" : "plain"];
        const source = BLOB + index.idAt(at, ID_ENCODING);
        files.set(name, { mode, ...index.stampAt(at), nlink: 1, source });
      }
    }
    return files;
  }

  private load() {
    const { idBytes, ...permissions } = JSON.parse(
      readFileSync(`${this.file}.json`, "utf8"),
    ) as Permissions & { idBytes: number };
    return { index: new IndexFile(readFileSync(this.file), idBytes), permissions };
  }
}
