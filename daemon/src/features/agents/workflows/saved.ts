import { ErrorCode, OrcaError } from "#protocol";
import { workflowMessages } from "#protocol/messages/daemon/workflows";
import { readTextFile } from "../../../base/files.ts";
import { joined } from "../../../base/phrases.ts";
import { filesIn, foldersOf } from "../../../config/folders.ts";
import type { Folder } from "../../../session/feature.ts";

/** The user's workflows, and a trusted project's in place of any with the same name. */
export function savedWorkflows(place: Folder): { name: string; path: string }[] {
  const files = foldersOf("workflows", place).flatMap((source) => filesIn(source, ".js"));
  return [...new Map(files.map((file) => [file.name, file])).values()];
}

export function savedScript(place: Folder, wanted: string): string {
  const saved = savedWorkflows(place);
  const path = saved.find(({ name }) => name === wanted)?.path;
  const source = path && readTextFile(path);
  if (source !== undefined) return source;
  const known = saved.map(({ name }) => name).join(", ");
  throw new OrcaError(
    joined([
      known ? workflowMessages.notSaved({ wanted, known }) : workflowMessages.noneSaved({ wanted }),
      !place.config.trusted && workflowMessages.needTrust(),
    ]),
    ErrorCode.notFound,
  );
}
