import { useLayoutEffect, useRef } from "preact/hooks";
import { ErrorCode, OrcaError, codeOf, titleOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/shell";
import { heads } from "#protocol/messages/common/heads";
import {
  Bar,
  type Context,
  Screen,
  SessionContext,
  Slot,
  folderName,
  openPanelName,
  panelsOf,
  showPanel,
  togglePanel,
  useApp,
  useRequest,
  useRoute,
  useSession,
} from "../app/index.ts";
import { Composer } from "../composer/composer.tsx";
import { Conversation } from "../conversation/conversation.tsx";
import {
  Boundary,
  Button,
  Failed,
  Icon,
  IconButton,
  Loading,
  Menu,
  Tabs,
  isNarrow,
  useStore,
} from "../ui/index.ts";
import { panelActionsOf, sessionActionsOf } from "./actions.ts";

function Header() {
  const context = useSession();
  const { state } = context.session;
  const hasRoom = !useStore(isNarrow);
  const folder = (
    <span class="bar-folder row faint small" title={state.cwd}>
      <Icon name="folder" size={14} />
      <span class="truncate">{folderName(state.cwd)}</span>
    </span>
  );
  const actions = (
    <>
      <Slot name="header" />
      {hasRoom &&
        !openPanelName(context.app) &&
        panelsOf(context.app).map(({ name, title, icon, shortcut }) => (
          <IconButton
            key={name}
            icon={icon}
            label={title()}
            shortcut={shortcut}
            onClick={() => togglePanel(context, name)}
          />
        ))}
      <Menu
        label={texts.sessionMenu()}
        items={[...(hasRoom ? [] : panelActionsOf(context)), ...sessionActionsOf(context)]}
      />
    </>
  );
  return <Bar title={titleOf(state)} detail={hasRoom && folder} actions={actions} />;
}

function SidePanel({ name, View }: ReturnType<typeof panelsOf>[number]) {
  const context = useSession();
  const ref = useRef<HTMLElement>(null);
  const focusTab = () =>
    ref.current?.querySelector<HTMLElement>("[role=tab][aria-selected=true]")?.focus();
  useLayoutEffect(() => {
    if (!ref.current?.contains(document.activeElement)) focusTab();
    return () => context.session.focusComposer();
  }, []);
  // Left on the last tab, Enter would lead back to it.
  useLayoutEffect(() => {
    if (document.activeElement?.matches("[role=tab]")) focusTab();
  }, [name]);
  return (
    <section ref={ref} class="panel" aria-label={texts.panel()}>
      <Tabs
        label={texts.panel()}
        value={name}
        options={panelsOf(context.app).map((each) => ({
          value: each.name,
          label: each.title(),
          icon: each.icon,
        }))}
        onChange={(other) => showPanel(context, other)}
        actions={
          <IconButton icon="close" label={texts.closePanel()} onClick={() => showPanel(context)} />
        }
      >
        <Boundary>
          <View />
        </Boundary>
      </Tabs>
    </section>
  );
}

function Unavailable({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  const app = useApp();
  const isGone = codeOf(error) === ErrorCode.notFound;
  return (
    <Screen title={heads.session()}>
      <Failed title={texts.unavailable()} error={error} onRetry={isGone ? undefined : onRetry}>
        <Button onClick={() => app.newSession()}>{texts.newSession()}</Button>
      </Failed>
    </Screen>
  );
}

function Session({ context, onRetry }: { context: Context; onRetry: () => void }) {
  useRoute();
  const loss = useStore(context.session.loss);
  if (loss) return <Unavailable error={loss} onRetry={onRetry} />;
  const panel = panelsOf(context.app).find(({ name }) => name === openPanelName(context.app));
  return (
    <SessionContext.Provider value={context}>
      <div class="session">
        <div class="session-parts">
          <div class="screen session-main">
            <Header />
            <Conversation />
            <div class="session-foot">
              <div class="session-dock">
                <Slot name="dock" />
              </div>
              <Composer />
            </div>
          </div>
          {panel && <SidePanel {...panel} />}
        </div>
      </div>
    </SessionContext.Provider>
  );
}

export function SessionScreen() {
  const app = useApp();
  const [, id = ""] = useRoute().path;
  const { value: context, error, reload } = useRequest(() => app.open(id), [id]);
  // The daemon's own words lead to a command line.
  if (codeOf(error) === ErrorCode.notFound)
    return <Unavailable error={new OrcaError(texts.noSuchSession())} />;
  if (error) return <Unavailable error={error} onRetry={reload} />;
  if (context) return <Session key={id} context={context} onRetry={reload} />;
  return (
    <Screen title={heads.session()}>
      <Loading />
    </Screen>
  );
}
