import {
  type Mode,
  confirmedMode,
  fullAccessWarning,
  modeChoices,
  setMode,
  turnOnFullAccess,
} from "#protocol";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/requests";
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
    { label: texts.skipToPlan(), value: "plan", key: "shift+tab" },
    { label: texts.stayInMode({ mode: settings.mode }), value: settings.mode },
  ];
  await setMode(
    context,
    await choose(context.app, {
      ...fullAccessWarning,
      choices: offer,
      initial: "plan",
      hints: [["shift+tab", keyHints.skip()]],
    }),
  );
}

export const modes: Extension = {
  keys: [{ keys: ["shift+tab"], description: keyHelp.nextMode, run: cycle }],
};
