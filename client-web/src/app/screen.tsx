import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { texts } from "#protocol/messages/app/shell";
import { IconButton, Store, isNarrow, useStore } from "../ui/index.ts";
import type { App } from "./feature.ts";
import { useApp } from "./hooks.tsx";
import "./screen.css";

export const SIDEBAR_KEY = "mod+b";
const isDrawerOpen = new Store(false);

/** In a narrow window the sidebar is a drawer, which always starts shut. */
export const sidebarOf = (app: App) => (isNarrow.value ? isDrawerOpen : app.saved("sidebar", true));

export function useSidebar(): [isOpen: boolean, store: Store<boolean>] {
  useStore(isNarrow);
  const store = sidebarOf(useApp());
  return [useStore(store), store];
}

interface BarProps {
  title: string;
  /** Beside the title. */
  detail?: ComponentChildren;
  actions?: ComponentChildren;
}

/** The top of every screen. It names the window too. */
export function Bar({ title, detail, actions }: BarProps) {
  const [hasSidebar, sidebar] = useSidebar();
  useLayoutEffect(() => void (document.title = texts.windowTitle({ title })), [title]);
  return (
    <header class="bar row">
      {(!hasSidebar || isNarrow.value) && (
        <IconButton
          icon="sidebar"
          label={texts.showSidebar()}
          shortcut={SIDEBAR_KEY}
          onClick={() => sidebar.set(true)}
        />
      )}
      <h1 class="truncate">{title}</h1>
      {detail}
      <div class="bar-actions row">{actions}</div>
    </header>
  );
}

/** A bar, and a column that scrolls. With `fill`, the content gets all the room and scrolls itself. */
export const Screen = ({
  children,
  fill,
  ...bar
}: BarProps & { fill?: boolean; children: ComponentChildren }) => (
  <div class="screen">
    <Bar {...bar} />
    {fill ? (
      children
    ) : (
      <div class="screen-scroller" tabIndex={0}>
        <div class="screen-column stack">{children}</div>
      </div>
    )}
  </div>
);
