// Finds the paths of a checkout that are not just as git's index says. Names are from its root.
import { utimesSync, writeFileSync } from "node:fs";
import type { Children } from "../../../../base/children.ts";
import type { Repository } from "../../../../base/repository.ts";
import { entriesOf } from "../../../../workspace/git.ts";
import type { Git } from "../git/run.ts";
import { MAX_SMALL_BYTES } from "./contents.ts";
import type { Permissions } from "./indexed-files.ts";

/** Not the one on the PATH, which may lead into the workspace. */
const FIND = "/usr/bin/find";
const FOLDERS_PER_FIND = 2500;
/** A repository's settings must not make git overlook a change. */
const STRICT = ["fileMode=true", "trustCtime=true", "checkStat=default", "ignoreCase=false"];

/** What has changed, gone or come, ignored or not. Nothing if git fails. */
export async function askGit(
  git: Git,
  repository: Repository,
  index: string,
): Promise<string[] | undefined> {
  const settings = STRICT.flatMap((setting) => ["-c", `core.${setting}`]);
  const outputs = await Promise.all(
    [
      ["diff-files", "-z", "--name-only", "--ignore-submodules"],
      ["ls-files", "-z", "--others", "--directory"],
    ].map((args) => git.readWith(index, repository, [...settings, ...args])),
  );
  if (outputs.includes(undefined)) return undefined;
  return entriesOf(outputs.join("")).map((name) => name.replace(/\/$/, ""));
}

interface Search {
  root: string;
  folders: string[];
  permissions: Permissions;
  /** When git wrote the index. */
  writtenAtMs: number;
  /** A path that may be written. */
  scratch: string;
}

/**
 * What git does not see: other permissions, a second name, a repository or attributes in a folder,
 * and a write in the second that it made its index. Nothing if `find` is missing or fails.
 */
export async function askFind(
  children: Children,
  { root, folders, permissions, writtenAtMs, scratch }: Search,
): Promise<string[] | undefined> {
  const since = Math.floor(writtenAtMs / 1000) - 0.001;
  writeFileSync(scratch, "");
  utimesSync(scratch, since, since);
  const [plain, program] = [permissions.plain.toString(8), permissions.program.toString(8)];
  const unusual = `! -perm ${plain} ! -perm ${program} -o -links +1 -o -size +${MAX_SMALL_BYTES}c`;
  const tests = `-maxdepth 1 ( -name .git -o -name .gitattributes -o -type f ( ${unusual} -o -cnewer`;
  let output = "";
  for (let from = 0; from < folders.length; from += FOLDERS_PER_FIND) {
    const some = folders.slice(from, from + FOLDERS_PER_FIND).map((folder) => `./${folder}`);
    const argv = [FIND, ...some, ...tests.split(" "), scratch, ")", ")", "-print0"];
    const result = await children.run({ argv, cwd: root, env: {} }).catch(() => undefined);
    if (!result || result.truncated || result.exitCode === null) return undefined;
    // Git reports the files of a folder that has gone.
    const complaints = result.stderr.toString().split("\n").slice(0, -1);
    if (!complaints.every((line) => /(No such file or|Not a) directory$/.test(line)))
      return undefined;
    output += result.stdout.toString();
  }
  return entriesOf(output).map((name) => name.slice("./".length));
}
