// One line on what was put back, for the model and for the user.
import { withVisibleControls } from "#protocol";
import { listMessages } from "#protocol/messages/daemon/lists";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import { type Phrase, edited, englishOf, joined } from "../../../base/phrases.ts";
import { nameFrom } from "../../../base/real-path.ts";
import type { Outcome } from "./revert.ts";

const MAX_NAMED = 5;

function some(names: Phrase[]): Phrase {
  const oneLine = (text: string) => withVisibleControls(text).replaceAll("\n", " ");
  const shown = edited(joined(names.slice(0, MAX_NAMED), "items"), oneLine);
  const count = names.length - MAX_NAMED;
  return count > 0 ? listMessages.andMore({ names: shown, count }) : shown;
}

function whatHappened({ reverted, failed }: Outcome, workspace: string): Phrase {
  const named = (path: string, details: Phrase[]) =>
    details.length > 0
      ? sandboxMessages.pathWithDetails({ name: nameFrom(workspace, path), details: some(details) })
      : nameFrom(workspace, path);
  const undone = [...reverted].filter(([path]) => !failed.has(path)).map((each) => named(...each));
  const left = [...failed].map(([path, why]) => named(path, [why]));
  if (left.length === 0) return sandboxMessages.undid({ undone: some(undone) });
  if (undone.length === 0) return sandboxMessages.couldNotUndo({ left: some(left) });
  return sandboxMessages.undidSome({ undone: some(undone), left: some(left) });
}

export const lineForModel = (outcome: Outcome, workspace: string): string =>
  `[${englishOf(whatHappened(outcome, workspace))} Its other changes stand. If the task needs this one, run the command again with \`escalate\`, which asks the user.]`;

export function lineForUser(outcome: Outcome, workspace: string): Phrase {
  return joined([
    whatHappened(outcome, workspace),
    outcome.keptIn && sandboxMessages.keptIn({ folder: outcome.keptIn }),
    sandboxMessages.makeItAgain(),
  ]);
}
