// The palette and the shortcuts: two ways to the same actions.
import { needsArgument } from "#protocol/core";
import { texts } from "#protocol/messages/app/shell";
import { heads } from "#protocol/messages/common/heads";
import {
  type Action,
  type App,
  type Context,
  hrefOf,
  panelsOf,
  togglePanel,
} from "../app/index.ts";
import { attempt, isShortcut, pick } from "../ui/index.ts";

export const PALETTE_KEY = "mod+k";
export const NEW_SESSION_KEY = "mod+shift+o";

/** Single actions come first, as one group. A feature that has several gets a group of its own. */
export function sessionActionsOf(context: Context): Action[] {
  const lists = context.app.features.map((feature) => feature.sessionActions?.(context) ?? []);
  return [
    ...lists.filter(({ length }) => length === 1).flat(),
    ...lists
      .filter(({ length }) => length > 1)
      .flatMap((list, index) => list.map((action) => ({ ...action, group: String(index) }))),
  ];
}

export const panelActionsOf = (context: Context): Action[] =>
  panelsOf(context.app).map(({ name, title, icon, shortcut }) => ({
    label: title(),
    icon,
    shortcut,
    group: texts.panel(),
    run: () => togglePanel(context, name),
  }));

/** Those of the session come first, then the general ones, then each other group. */
export function actionsOf(app: App): Action[] {
  const { context } = app;
  const ofSession = context ? [...panelActionsOf(context), ...sessionActionsOf(context)] : [];
  const others = app.features.flatMap((feature) => feature.actions?.(app) ?? []);
  return [
    ...ofSession.map((action) => ({ ...action, group: heads.thisSession() })),
    ...others
      .filter(({ group }) => !group)
      .map((action) => ({ ...action, group: texts.actions() })),
    ...others.filter(({ group }) => group),
  ];
}

const slashActionsOf = (context: Context): Action[] =>
  context.app.commands.known.map((command) => ({
    label: `/${command.name}`,
    detail: command.description,
    group: texts.commands(),
    run: () =>
      needsArgument(command)
        ? context.session.compose(`/${command.name} `)
        : command.run(context, ""),
  }));

export async function showPalette(app: App): Promise<void> {
  const actions = [...actionsOf(app), ...(app.context ? slashActionsOf(app.context) : [])];
  const picked = await pick<Action>({
    title: texts.palette(),
    placeholder: texts.paletteHint(),
    offers: actions
      .filter(({ shortcut }) => shortcut !== PALETTE_KEY)
      .map((action) => ({ ...action, checked: undefined, value: action })),
    fromQuery(q) {
      const label = texts.searchFor({ text: q });
      const run = () => app.go(hrefOf(["sessions"], { q }));
      return { label, icon: "search", value: { label, run } };
    },
  });
  await picked?.run();
}

export function listenForShortcuts(app: App): void {
  addEventListener("keydown", (event) => {
    const hasMod = event.ctrlKey || event.metaKey;
    if (!hasMod || event.defaultPrevented || document.querySelector("dialog:modal")) return;
    const action = actionsOf(app).find(({ shortcut }) => shortcut && isShortcut(event, shortcut));
    if (!action) return;
    event.preventDefault();
    // A key that is held would make a session, or flip a panel, thirty times a second.
    if (!event.repeat) void attempt(() => action.run());
  });
}
