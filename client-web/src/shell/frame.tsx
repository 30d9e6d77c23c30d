import { useLayoutEffect } from "preact/hooks";
import { texts } from "#protocol/messages/app/shell";
import { SIDEBAR_KEY, Screen, Slot, useApp, useRoute, useSidebar } from "../app/index.ts";
import {
  Boundary,
  Button,
  Dialogs,
  Empty,
  IconButton,
  Keys,
  List,
  ListRow,
  Modal,
  OrcaMark,
  Toasts,
  dropOldFailures,
  isNarrow,
  useStore,
} from "../ui/index.ts";
import { NEW_SESSION_KEY, PALETTE_KEY, showPalette } from "./actions.ts";
import { Connecting, LinkBanner } from "./connection.tsx";
import { ThemeMenu } from "./theme.tsx";

/** The sidebar's rows, by the screens that they lead to: the most used first, and then any others. */
const ROWS = ["inbox", "sessions", "worktrees", "terminals", "automations"];

function Navigation() {
  const { features } = useApp();
  const known = ROWS.flatMap((name) => features.filter(({ screens }) => screens?.[name]));
  return (
    <>
      {[...new Set([...known, ...features])].map(
        ({ slots: { navigation: Row } = {} }, index) => Row && <Row key={index} />,
      )}
    </>
  );
}

function Sidebar({ onHide }: { onHide: () => void }) {
  const app = useApp();
  return (
    <nav class="sidebar" aria-label={texts.sidebar()}>
      <div class="sidebar-head row">
        <OrcaMark size={26} />
        <span class="grow">{texts.product()}</span>
        <IconButton
          icon="sidebar"
          label={texts.hideSidebar()}
          shortcut={SIDEBAR_KEY}
          onClick={onHide}
        />
      </div>
      <List>
        <ListRow
          icon="compose"
          title={texts.newSession()}
          meta={<Keys shortcut={NEW_SESSION_KEY} />}
          onClick={() => app.newSession()}
        />
        <ListRow
          icon="search"
          title={texts.search()}
          meta={<Keys shortcut={PALETTE_KEY} />}
          onClick={() => showPalette(app)}
        />
        <Navigation />
      </List>
      <div class="sidebar-middle">
        <Slot name="sidebar" />
      </div>
      <div class="sidebar-foot row">
        <div class="grow row">
          <Slot name="sidebarFoot" />
        </div>
        {!app.host.ownsTheme && <ThemeMenu />}
      </div>
    </nav>
  );
}

function NotFound() {
  const app = useApp();
  return (
    <Screen title={texts.notFound()}>
      <Empty icon="search" title={texts.notFound()} hint={texts.notFoundHint()}>
        <Button onClick={() => app.newSession()}>{texts.newSession()}</Button>
      </Empty>
    </Screen>
  );
}

export function Frame() {
  const app = useApp();
  const route = useRoute();
  const link = useStore(app.link);
  const [hasSidebar, sidebar] = useSidebar();
  const hideSidebar = () => sidebar.set(false);
  useLayoutEffect(() => {
    if (isNarrow.value) hideSidebar();
  }, [route]);
  useLayoutEffect(dropOldFailures, [route.path[0], route.path[1]]);
  if (link.kind === "needsLink") return <Connecting host={app.host} link={app.link} />;

  const [name = "new"] = route.path;
  const Shown =
    new Map(app.features.flatMap(({ screens = {} }) => Object.entries(screens))).get(name) ??
    NotFound;
  return (
    <div class="frame">
      {hasSidebar &&
        (isNarrow.value ? (
          <Modal class="drawer" title={texts.sidebar()} onClose={hideSidebar}>
            <Sidebar onHide={hideSidebar} />
          </Modal>
        ) : (
          <Sidebar onHide={hideSidebar} />
        ))}
      <main class="screen">
        <LinkBanner />
        <Boundary key={name}>
          <Shown />
        </Boundary>
      </main>
      <Dialogs />
      <Toasts />
    </div>
  );
}
