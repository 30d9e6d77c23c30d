// Undo, redo and rewind from a button, a menu or the palette.
import { type Restoration, confirm, redo, rewindChoices, rewindTo, undo } from "#protocol/core";
import { texts } from "#protocol/messages/app/review";
import { changeTexts } from "#protocol/messages/common/changes";
import { type Action, type Context, openPanelName, showPanel } from "../app/index.ts";
import { pick, toast } from "../ui/index.ts";

/** The conversation has these too, but a panel may be in its place. */
export function tellOf({ app }: Context, result: Restoration | undefined): void {
  const remarks = result && [...result.conflicts, ...result.warnings];
  if (remarks?.length && openPanelName(app)) toast(remarks.join("\n"), "warning", true);
}

async function undoTurn(context: Context): Promise<void> {
  const question = { title: texts.undoTitle(), body: texts.undoBody(), action: texts.undoIt() };
  if (await confirm(context.app, question)) tellOf(context, await undo(context, ""));
}

export async function rewind(context: Context): Promise<void> {
  const offers = await rewindChoices(context);
  if (offers.length === 0) return context.app.notify(changeTexts.noPrompts());
  const prompt = await pick({ title: changeTexts.rewindTitle(), offers });
  const result = prompt && (await rewindTo(context, prompt));
  if (!result?.prompt) return tellOf(context, result);
  showPanel(context);
  context.session.compose(result.prompt);
}

export const takeBackActions = (context: Context): Action[] => [
  { label: texts.undo(), icon: "undo", run: () => undoTurn(context) },
  { label: texts.redo(), icon: "redo", run: async () => tellOf(context, await redo(context)) },
  { label: texts.rewind(), icon: "clock", run: () => rewind(context) },
];
