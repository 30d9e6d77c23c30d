import { resolve } from "node:path";
import { type Edit, ErrorCode, OrcaError, type Result, type Version } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { requireShowable, requireSmall, shownFile } from "../../../turn/shown-file.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { blobsOf, netEditsOf } from "./diff.ts";
import { learnFromBytes } from "./secret-bytes.ts";
import { nameIn } from "./versions.ts";

/** One file as it was before these edits and after them. `scope` is of a root session. */
export async function sidesOf(
  given: string,
  { scope, edits }: { scope: SessionScope; edits: Edit[] },
): Promise<Result<"changes/read">> {
  const path = resolve(scope.workspace, given);
  const name = nameIn(scope.workspace, path);
  requireShowable(scope, name, path);
  const blobs = blobsOf(scope);
  const net = await netEditsOf(
    scope,
    edits.filter((edit) => edit.path === name),
    blobs,
  );
  if (net.length === 0)
    throw new OrcaError(undoMessages.notAmongChanges({ name }), ErrorCode.notFound);

  const read = async (version: Version | undefined) => {
    const bytes = version && (await blobs.read(version, name));
    requireSmall(name, bytes?.length ?? 0);
    return bytes;
  };
  // There are several edits where the user's own lines overlap the session's.
  const [before, after] = [await read(net[0]?.before), await read(net.at(-1)?.after)];
  // A secret of either side is masked in both.
  for (const bytes of [before, after]) if (bytes) await learnFromBytes(name, bytes, scope.secrets);
  return {
    before: before && shownFile(name, before, scope.secrets),
    after: after && shownFile(name, after, scope.secrets),
  };
}
