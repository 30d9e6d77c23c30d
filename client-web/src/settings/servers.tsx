import { useEffect, useState } from "preact/hooks";
import type { McpServer, McpServerConfig, Tone } from "#protocol/core";
import { sectionTitles } from "#protocol/messages/app/settings/sections";
import { serverTexts as texts } from "#protocol/messages/app/settings/servers";
import { origins } from "#protocol/messages/common/states/origin";
import { serverStatuses } from "#protocol/messages/common/states/server";
import { Loaded } from "../app/index.ts";
import {
  Badge,
  Button,
  Callout,
  Empty,
  List,
  Menu,
  Section,
  attempt,
  showDialog,
} from "../ui/index.ts";
import { showEntryDialog } from "./collection.tsx";
import { changing, useListing, useReloadWithSessions, useSettings } from "./context.ts";
import { Item, Problems, removal } from "./parts.tsx";
import { ImportDialog, LoginDialog } from "./server-dialogs.tsx";

const tones: Record<McpServer["status"], Tone> = {
  connected: "success",
  connecting: "accent",
  stopped: "muted",
  disabled: "muted",
  "needs-login": "warning",
  failed: "danger",
};

/** For each kind of server: what its form starts with, and what belongs to the other kind. */
const kinds = {
  addProgram: {
    first: /^(name|command|args|env)$/,
    never: /^(url|headers|transport|bearer|oauth)/,
  },
  addRemote: { first: /^(name|url|headers)$/, never: /^(command|args|env)$/ },
};

function Tools({ server: { tools, skippedTools } }: { server: McpServer }) {
  const all = [
    ...tools,
    ...skippedTools.map(({ name, reason }) => ({ name, description: texts.leftOut({ reason }) })),
  ];
  return all.length === 0 ? null : (
    <details class="settings-more">
      <summary>{texts.tools({ count: tools.length })}</summary>
      <ul class="stack">
        {all.map(({ name, description }) => (
          <li key={name} class="verbatim">
            <code>{name}</code>
            <p class="settings-detail faint small">{description}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}

function ServerItem({ server }: { server: McpServer }) {
  const { app, client, folderParams } = useSettings();
  const { name, origin, target, status, error, loggedIn } = server;
  const named = { ...folderParams, name };
  const connect = (restart?: boolean) =>
    changing(client.request("mcp/connect", { ...named, restart }));
  // That answers when the attempt under way has ended.
  useEffect(() => void (status === "connecting" && attempt(connect)), [status]);
  async function logIn() {
    const login = await client.request("mcp/login", named);
    void showDialog((close) => <LoginDialog {...login} name={name} close={close} />);
  }
  const restart = () => app.waitFor(texts.connecting({ name }), connect(true));
  const logOut = () => changing(client.request("mcp/logout", named));
  const remove = () => client.request("mcp/remove", { name });
  return (
    <Item
      name={name}
      detail={target}
      badges={
        <>
          <Badge tone={tones[status]}>{serverStatuses[status]()}</Badge>
          {origin !== "user" && <Badge>{origins[origin]()}</Badge>}
        </>
      }
      actions={
        status === "needs-login" ? (
          <Button small icon="key" onClick={logIn}>
            {texts.logIn()}
          </Button>
        ) : (
          (status === "stopped" || status === "failed") && (
            <Button small icon="play" onClick={() => connect(status === "failed")}>
              {texts.connect()}
            </Button>
          )
        )
      }
      toggle={{
        checked: status !== "disabled",
        set: (enabled) => client.request("mcp/enable", { ...named, enabled }),
      }}
      menu={[
        status === "connected" && { label: texts.restart(), icon: "refresh", run: restart },
        loggedIn && { label: texts.logOut(), icon: "key", run: logOut },
        origin === "user" && removal(app, { name, body: texts.removeBody() }, remove),
      ]}
    >
      {error && status === "failed" && <Callout tone="danger">{error}</Callout>}
      <Tools server={server} />
    </Item>
  );
}

export function Servers() {
  const { client, folderParams, form } = useSettings();
  const request = useListing(() => client.persist("mcp/list", folderParams), [folderParams.cwd]);
  useReloadWithSessions(request);
  const [skipped, setSkipped] = useState<string[]>([]);
  const { fields = [] } = form.collections.find(({ key }) => key === "mcp_servers") ?? {};
  const ways = (["addProgram", "addRemote"] as const).map((kind) => {
    const { first, never } = kinds[kind];
    const label = texts[kind]();
    const run = () =>
      showEntryDialog({
        title: label,
        fields: fields.filter(({ key }) => first.test(key)),
        more: fields.filter(({ key }) => !first.test(key) && !never.test(key)),
        save: (server) => client.request("mcp/add", { server: server as McpServerConfig }),
      });
    return { label, run };
  });
  const importServers = () =>
    void showDialog((close) => (
      <ImportDialog folderParams={folderParams} onSkipped={setSkipped} close={close} />
    ));
  return (
    <Section title={sectionTitles.mcp()} hint={texts.hint()}>
      <div class="row wrap">
        <Menu variant="secondary" icon="plus" label={sectionTitles.mcp()} items={ways}>
          {texts.add()}
        </Menu>
        <Button icon="download" onClick={importServers}>
          {texts.import()}
        </Button>
      </div>
      <Loaded request={request}>
        {({ servers, problems }) => (
          <>
            <Problems of={[...skipped, ...problems]} />
            {servers.length === 0 ? (
              <Empty icon="plug" title={texts.none()} hint={texts.noneHint()} />
            ) : (
              <List boxed>
                {servers.map((server) => (
                  <ServerItem key={server.name} server={server} />
                ))}
              </List>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
