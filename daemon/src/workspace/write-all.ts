// Writes and deletes several files as one change: if a step fails, those before it are taken back.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { rename, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "#protocol";
import { createFile, replaceFile } from "../base/replace-file.ts";
import { ancestorsOf } from "../base/repository.ts";
import { ToolError } from "../base/tool-error.ts";

/** A side is undefined where there is no such file. */
export interface Write {
  path: string;
  name: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** For a file that keeps the mode of the one that it was moved from. */
  mode?: number;
}

interface Reversal {
  name: string;
  run: () => Promise<void>;
}

async function write({ path, before, after, mode }: Write & { after: Buffer }, umask?: number) {
  if (!before && umask !== undefined) await createFile(path, after, umask, mode);
  else await replaceFile(path, after, mode);
}

/** Returns the names of the files that could not be put back. */
async function takeBack(reversals: Reversal[]): Promise<string[]> {
  const left = new Set<string>();
  for (const { name, run } of reversals.toReversed()) await run().catch(() => left.add(name));
  return [...left];
}

/** `umask` is for new files and folders, where the daemon's own is not the user's. */
export async function writeAll(writes: Write[], umask: number | undefined): Promise<void> {
  const reversals: Reversal[] = [];
  const setAside: string[] = [];
  // Deletions come first, so that a folder can take a file's name.
  for (const each of writes.toSorted((a, b) => Number(!!a.after) - Number(!!b.after))) {
    const { path, name, before, after } = each;
    const onFailure = (run: Reversal["run"]) => reversals.push({ name, run });
    try {
      if (!after) {
        const aside = join(dirname(path), `.orca-${randomBytes(6).toString("hex")}`);
        await rename(path, aside);
        setAside.push(aside);
        onFailure(() => rename(aside, path));
        continue;
      }
      const newFolders = ancestorsOf(dirname(path)).filter((folder) => !existsSync(folder));
      for (const folder of newFolders.toSorted((a, b) => a.length - b.length))
        onFailure(() => rmdir(folder).catch(() => {}));
      await write({ ...each, after }, umask);
      onFailure(() => (before ? replaceFile(path, before) : rm(path)));
    } catch (error) {
      const left = await takeBack(reversals);
      const state =
        left.length > 0
          ? `These stay changed, so read them: ${left.join(", ")}.`
          : "No other file was changed.";
      const reason = messageOf(error).replace(/\.$/, "");
      throw new ToolError(
        `${name} could not be ${after ? "written" : "deleted"}: ${reason}. ${writes.length > 1 ? `${state} ` : ""}Remove the cause, or use another path.`,
      );
    }
  }
  await Promise.all(setAside.map((aside) => rm(aside, { force: true })));
}
