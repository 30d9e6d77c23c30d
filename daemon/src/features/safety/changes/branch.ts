import { join, resolve } from "node:path";
import type { GitEdit } from "#protocol";
import { readTextFile } from "../../../base/files.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { HEAD, isMove } from "./git/state.ts";

const nameOf = (head: string | undefined) =>
  head && (/^ref: (?:refs\/heads\/)?(.+)/.exec(head)?.[1] ?? head.slice(0, 12));

/** The branch that is checked out, or the commit when there is none. Undefined outside git. */
export function branchOf(workspace: string): string | undefined {
  const repository = repositoryOf(workspace);
  return nameOf(repository && readTextFile(join(repository.gitDir, HEAD))?.trim());
}

/** What must be checked out for these to be taken back. A switch that one of them made goes back with it. */
export function branchesOf(
  records: { callId?: string; branch?: string; git?: GitEdit[] }[],
  workspace: string,
): string[] {
  const own = repositoryOf(workspace)?.gitDir;
  let branches = new Set<string | undefined>();
  let switchedBy: { callId?: string } | undefined;
  for (const record of records) {
    const move = record.git?.find(
      (edit) => edit.key === HEAD && isMove(edit) && resolve(workspace, edit.gitDir) === own,
    );
    // A call with many changes has several records, all with the branch that it began on.
    if (move) [branches, switchedBy] = [new Set([nameOf(move.after)]), record];
    else if (!switchedBy || switchedBy.callId !== record.callId) branches.add(record.branch);
  }
  return [...branches].filter((branch) => branch !== undefined);
}
