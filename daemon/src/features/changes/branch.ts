import { join } from "node:path";
import { readTextFile } from "../../base/files.ts";
import { repositoryOf } from "../../base/repository.ts";

/** The branch that is checked out, or the commit when there is none. Undefined outside git. */
export function branchOf(workspace: string): string | undefined {
  const repository = repositoryOf(workspace);
  const head = repository && readTextFile(join(repository.gitDir, "HEAD"))?.trim();
  return head && (/^ref: (?:refs\/heads\/)?(.+)/.exec(head)?.[1] ?? head.slice(0, 12));
}
