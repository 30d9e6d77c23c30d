import {
  type Mode,
  confirmedMode,
  fullAccessWarning,
  modeChoices,
  setMode,
  turnOnFullAccess,
} from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import { type Choice, choose } from "../panels/choice.ts";

async function cycle(context: Context): Promise<void> {
  const { settings, approvals } = context.session.state;
  if (approvals.length > 0 && settings.mode !== "full-auto")
    return setMode(context, await confirmedMode(context.app, "full-auto"));
  const next =
    modeChoices[
      (modeChoices.findIndex(({ value }) => value === settings.mode) + 1) % modeChoices.length
    ]?.value;
  if (next !== "full-auto") return setMode(context, next);
  const offer: Choice<Mode>[] = [
    turnOnFullAccess,
    { label: "Skip to plan mode", value: "plan", key: "shift+tab" },
    { label: `Stay in ${settings.mode}`, value: settings.mode },
  ];
  await setMode(
    context,
    await choose(context.app, {
      ...fullAccessWarning,
      choices: offer,
      initial: "plan",
      hints: [["shift+tab", "skip"]],
    }),
  );
}

export const modes: Extension = {
  keys: [{ keys: ["shift+tab"], description: "Next mode", run: cycle }],
};
