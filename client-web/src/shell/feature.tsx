import { texts } from "#protocol/messages/app/shell";
import { type App, type Feature, SIDEBAR_KEY, sidebarOf } from "../app/index.ts";
import { Dialog, Facts, Keys, showDialog } from "../ui/index.ts";
import { NEW_SESSION_KEY, PALETTE_KEY, actionsOf, showPalette } from "./actions.ts";
import { SessionScreen } from "./session-screen.tsx";
import { themeActions } from "./theme.tsx";

function showShortcuts(app: App) {
  const keys = [
    { label: texts.keySend(), shortcut: "enter" },
    { label: texts.keyNewLine(), shortcut: "shift+enter" },
    { label: texts.keySteer(), shortcut: "mod+enter" },
    { label: texts.keyHistory(), shortcut: "arrowup" },
    { label: texts.keyStop(), shortcut: "escape" },
    ...actionsOf(app),
  ];
  return showDialog((close) => (
    <Dialog title={texts.shortcuts()} onClose={() => close()}>
      <Facts
        facts={keys.flatMap(({ label, shortcut }) =>
          shortcut ? [[label, <Keys shortcut={shortcut} />]] : [],
        )}
      />
    </Dialog>
  ));
}

export const shell: Feature = {
  screens: { session: SessionScreen },
  commands: { help: ({ app }) => showShortcuts(app) },
  actions: (app) => [
    {
      label: texts.newSession(),
      icon: "compose",
      shortcut: NEW_SESSION_KEY,
      run: () => app.newSession(),
    },
    { label: texts.palette(), shortcut: PALETTE_KEY, run: () => showPalette(app) },
    {
      label: sidebarOf(app).value ? texts.hideSidebar() : texts.showSidebar(),
      icon: "sidebar",
      shortcut: SIDEBAR_KEY,
      run: () => sidebarOf(app).set(!sidebarOf(app).value),
    },
    {
      label: texts.shortcuts(),
      icon: "keyboard",
      shortcut: "mod+/",
      run: () => showShortcuts(app),
    },
    ...(app.host.ownsTheme ? [] : themeActions(app.host)),
  ],
};
