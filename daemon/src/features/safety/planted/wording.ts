// One line on what was put back, for the model and for the user.
import { withVisibleControls } from "#protocol";
import { nameFrom } from "../../../base/real-path.ts";
import type { Outcome } from "./put-back.ts";

const MAX_NAMED = 5;

function some(names: string[]): string {
  const rest = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return withVisibleControls(names.slice(0, MAX_NAMED).join(", ")).replaceAll("\n", " ") + rest;
}

function whatHappened({ putBack, failed }: Outcome, workspace: string): string {
  const named = (path: string, details: string[]) =>
    nameFrom(workspace, path) + (details.length > 0 ? ` (${some(details)})` : "");
  const undone = [...putBack].filter(([path]) => !failed.has(path)).map((each) => named(...each));
  const left = [...failed].map(([path, why]) => named(path, [why]));
  const parts = [
    ...(undone.length > 0 ? [`undid the change to ${some(undone)}`] : []),
    ...(left.length > 0 ? [`could not undo the change to ${some(left)}`] : []),
  ];
  return `Orca ${parts.join(", and ")}: a sandboxed command may not change what later runs outside the sandbox.`;
}

export const lineForModel = (outcome: Outcome, workspace: string): string =>
  `[${whatHappened(outcome, workspace)} Its other changes stand. If the task needs this one, run the command again with \`escalate\`, which asks the user.]`;

export function lineForUser(outcome: Outcome, workspace: string): string {
  const kept = outcome.keptIn ? ` What it took out is in ${outcome.keptIn}.` : "";
  return `${whatHappened(outcome, workspace)}${kept} If the change was yours, make it again once no command is running.`;
}
