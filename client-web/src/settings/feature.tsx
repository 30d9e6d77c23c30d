import { entryTexts } from "#protocol/messages/app/settings/entry";
import { sectionTitles } from "#protocol/messages/app/settings/sections";
import { type Context, type Feature, hrefOf, useApp } from "../app/index.ts";
import { Button, lazy } from "../ui/index.ts";
import { type SectionName, sectionHref, sectionIcons, sectionNames } from "./places.ts";

const show = (name: SectionName) => (context: Context) => context.app.go(sectionHref(name));

function SettingsButton() {
  const app = useApp();
  return (
    <Button variant="ghost" icon="settings" onClick={() => app.go(sectionHref("general"))}>
      {entryTexts.title()}
    </Button>
  );
}

export const settings: Feature = {
  screens: { settings: lazy(async () => (await import("./screen.tsx")).SettingsScreen) },
  slots: { sidebarFoot: SettingsButton },
  actions: (app) => [
    {
      label: entryTexts.title(),
      icon: "settings",
      shortcut: "mod+,",
      run: () => app.go(sectionHref("general")),
    },
    ...sectionNames.slice(1).map((name) => ({
      label: entryTexts.section({ section: sectionTitles[name]() }),
      icon: sectionIcons[name],
      group: entryTexts.title(),
      run: () => app.go(sectionHref(name)),
    })),
  ],
  commands: {
    async config({ app, client }, argument) {
      const [, key, value] = /^(\S+)\s+([^]+)$/.exec(argument) ?? [];
      // The full-auto mode has a warning, which its field gives.
      if (!key || key === "mode")
        return app.go(hrefOf(["settings"], { search: key ?? (argument || undefined) }));
      await client.request("config/set", { ...app.folderParams, key, value });
      app.notify(entryTexts.saved({ key }));
    },
    skills: show("skills"),
    mcp: show("mcp"),
    memory: show("memory"),
    usage: show("usage"),
  },
};
