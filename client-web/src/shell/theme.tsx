import { texts } from "#protocol/messages/app/shell";
import { type Action, savedStore, useApp } from "../app/index.ts";
import type { Host } from "../host/host.ts";
import { Menu, type MenuItem, useStore } from "../ui/index.ts";

const icons = { system: "monitor", light: "sun", dark: "moon" } as const;
type Theme = keyof typeof icons;

const themeOf = (host: Host) => savedStore<Theme>(host.storage, "theme", "system");

export function applyTheme(host: Host): void {
  if (host.ownsTheme) return;
  const apply = (theme: Theme) => (document.documentElement.dataset.theme = theme);
  apply(themeOf(host).value);
  themeOf(host).subscribe(apply);
}

export const themeActions = (host: Host): (Action & MenuItem)[] =>
  (["system", "light", "dark"] as const).map((theme) => ({
    label: texts[`${theme}Theme`](),
    icon: icons[theme],
    checked: theme === themeOf(host).value,
    run: () => themeOf(host).set(theme),
  }));

export function ThemeMenu() {
  const { host } = useApp();
  const theme = useStore(themeOf(host));
  return <Menu label={texts.theme()} icon={icons[theme]} items={themeActions(host)} />;
}
