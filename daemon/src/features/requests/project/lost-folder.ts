// The session's folder was renamed or deleted, so work goes on from the nearest one that exists.
import { kindOf } from "../../../base/files.ts";
import { isWithin } from "../../../base/real-path.ts";
import { ancestorsOf } from "../../../base/repository.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Feature } from "../../../session/feature.ts";
import { nearestFolder } from "../../../base/nearest-folder.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";

const SOURCE = "folder";

/** What the model was last told. */
const told = defineProjection<{ text?: string }>({
  initial: () => ({}),
  apply(value, { type, payload }) {
    if (type === "context.noted" && payload.source === SOURCE) value.text = payload.text;
  },
});

/** What the model has yet to be told of its folder. */
function newsFor({ journal, workspace, secrets }: Turn): string | undefined {
  const { cwd, movedFrom } = journal.state;
  const [nearest, last] = [nearestFolder(cwd), journal.project(told).text];
  if (nearest === cwd && last === undefined && !movedFrom) return undefined;
  const present = movedFrom
    ? `The project has moved from ${movedFrom.at(-1)} to ${workspace}. Commands now run in ${cwd}.`
    : `The folder ${cwd} is back, and commands run there again.`;
  const outside = isWithin(nearest, workspace)
    ? ""
    : " That is outside the workspace, which is gone too, so changes there need the user's leave.";
  const text = secrets.mask(
    nearest === cwd
      ? present
      : `The folder ${cwd} is gone: it was renamed or deleted. Commands now run in ${nearest}.${outside}`,
  );
  return text === last ? undefined : text;
}

/** A file tool makes the folders above its file, and would bring back an empty shell of the old one. */
function refuseWriteIntoLost({ intent: { action, paths = [] }, turn }: ToolCall): void {
  if (action !== "write") return;
  const { cwd, movedFrom = [] } = turn.journal.state;
  const lost = [cwd, ...movedFrom]
    .flatMap((place) => ancestorsOf(place).findLast((folder) => kindOf(folder) !== "folder") ?? [])
    .find((folder) => paths.some((path) => isWithin(path, folder)));
  if (lost) {
    throw new ToolError(
      `Not written, since that would make ${lost} again. Give the file's full path in its new place.`,
    );
  }
}

export const lostFolder = {
  aroundRequest(turn, route, send) {
    const news = newsFor(turn);
    if (news) turn.note(SOURCE, news, { standsFor: SOURCE });
    return send(route);
  },

  beforeTool(call) {
    // `rm -r *` that was meant for the old folder must not run in its parent.
    const mayChange = call.intent.command !== undefined || call.intent.action === "write";
    if (mayChange && newsFor(call.turn))
      throw new ToolError(
        "Not run: the working folder has just changed. Check the call, and make it again.",
      );
    refuseWriteIntoLost(call);
    return undefined;
  },

  aroundTool(call, run) {
    // The folder may have gone while an approval waited.
    refuseWriteIntoLost(call);
    return run();
  },
} satisfies Feature;
