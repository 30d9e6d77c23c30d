import { useState } from "preact/hooks";
import { OrcaError, type Result } from "#protocol/core";
import { sectionTitles } from "#protocol/messages/app/settings/sections";
import { pluginTexts as texts } from "#protocol/messages/app/settings/plugins";
import { origins } from "#protocol/messages/common/states/origin";
import { type App, Loaded, useApp } from "../app/index.ts";
import {
  Badge,
  Button,
  Callout,
  Empty,
  List,
  Section,
  Switch,
  TextField,
  showDialog,
} from "../ui/index.ts";
import { useListing, useSettings } from "./context.ts";
import { FormDialog, Item, Problems, removal } from "./parts.tsx";

function InstallDialog({
  folderParams,
  close,
}: {
  folderParams: App["folderParams"];
  close: () => void;
}) {
  const app = useApp();
  const [source, setSource] = useState("");
  const [replace, setReplace] = useState(false);
  async function install() {
    if (!source.trim()) throw new OrcaError(texts.noneHint());
    const params = { ...folderParams, source: source.trim(), replace };
    const { name } = await app.client.request("plugins/install", params);
    app.notify(texts.installed({ name }));
  }
  return (
    <FormDialog
      title={texts.installTitle()}
      action={texts.install()}
      submit={install}
      close={close}
    >
      <TextField label={texts.source()} autofocus mono value={source} onInput={setSource} />
      <Switch label={texts.replace()} checked={replace} onChange={setReplace} />
      <Callout tone="warning">{texts.warning()}</Callout>
    </FormDialog>
  );
}

function PluginItem({ plugin }: { plugin: Result<"plugins/list">["plugins"][number] }) {
  const { app, client, folderParams } = useSettings();
  const { name, version, description, origin, enabled, skills, hooks, mcpServers } = plugin;
  const counts = { skills: skills.length, hooks: hooks.length, servers: mcpServers.length };
  const remove = () => client.request("plugins/uninstall", { name });
  return (
    <Item
      name={name}
      detail={`${description}\n${texts.contents(counts)}`.trim()}
      badges={
        <>
          {version && <Badge>{version}</Badge>}
          {origin === "project" && <Badge>{origins.project()}</Badge>}
        </>
      }
      toggle={{
        checked: enabled,
        set: (on) => client.request("plugins/enable", { ...folderParams, name, enabled: on }),
      }}
      menu={[origin === "user" && removal(app, { name, body: texts.removeBody() }, remove)]}
    />
  );
}

export function Plugins() {
  const { client, folderParams } = useSettings();
  const request = useListing(
    () => client.persist("plugins/list", folderParams),
    [folderParams.cwd],
  );
  const install = () =>
    void showDialog((close) => <InstallDialog folderParams={folderParams} close={close} />);
  return (
    <Section
      title={sectionTitles.plugins()}
      hint={texts.hint()}
      actions={
        <Button icon="plus" onClick={install}>
          {texts.install()}
        </Button>
      }
    >
      <Loaded request={request}>
        {({ plugins, problems }) => (
          <>
            <Problems of={problems} />
            {plugins.length === 0 ? (
              <Empty icon="archive" title={texts.none()} hint={texts.noneHint()} />
            ) : (
              <List boxed>
                {plugins.map((plugin) => (
                  <PluginItem key={plugin.name} plugin={plugin} />
                ))}
              </List>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
