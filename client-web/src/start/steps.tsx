// What a session still lacks, over its composer. None of it keeps the user from typing or sending.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { TrustLevel } from "#protocol/actions/first-run";
import { changeModel } from "#protocol/actions/model-choice";
import { messageOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { trustTexts } from "#protocol/messages/common/trust";
import { folderName, useRequest, useSession } from "../app/index.ts";
import { Callout, Icon, type IconName, Menu, Store, useStore } from "../ui/index.ts";
import { openFolder, settlements, startIn } from "./dialogs.tsx";
import { useProjects } from "./folder-browser.tsx";
import { ModelSetup } from "./model-setup.tsx";
import { TrustQuestion, decideTrust } from "./trust.tsx";
import "./start.css";

const MAX_RECENT = 8;
/** The folders about which this page asks no more. */
const putOff = new Store<string[]>([]);

const Step = (props: { icon: IconName; title: string; children: ComponentChildren }) => (
  <section class="start-step card stack" aria-label={props.title}>
    <div class="row">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
    </div>
    {props.children}
  </section>
);

function ProjectMenu() {
  const { app, session } = useSession();
  const { cwd } = session.state;
  const others = useProjects().filter(({ path }) => path !== cwd);
  const items = others.slice(0, MAX_RECENT).map(({ name, path }) => ({
    label: name,
    detail: path,
    run: () => startIn(app, path),
  }));
  return (
    <div class="start-project row">
      <Menu
        small
        icon="folder"
        label={texts.project()}
        items={[...items, { label: texts.anotherFolder(), run: () => openFolder(app) }]}
      >
        {folderName(cwd)}
      </Menu>
    </div>
  );
}

function Missing() {
  const context = useSession();
  const { app, client, session } = context;
  const { cwd, settings } = session.state;
  const skipped = useStore(putOff);
  const { value, error, reload } = useRequest(
    () =>
      Promise.all([
        client.persist("trust/get", { cwd }),
        client.persist("config/read", { cwd, env: app.env }),
        client.persist("model/list", { cwd, env: app.env, offline: true }),
      ]),
    [cwd, settings.model, useStore(settlements)],
  );
  const [isConnected, setConnected] = useState(false);
  // The step goes on to the model, though the key is then no longer missing.
  const [isUnderWay, setUnderWay] = useState(false);
  // Another tab or a terminal may have settled a step meanwhile.
  useLayoutEffect(() => {
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);
  if (error) return <Callout tone="warning">{messageOf(error)}</Callout>;
  if (!value) return null;

  const [trust, config, { providers }] = value;
  const named = (name: string) => settings.model.startsWith(`${name}/`);
  const provider =
    providers.find(({ name }) => named(name)) ??
    providers.find(({ name }) => name === config.provider);
  async function answer(level: TrustLevel) {
    if (level === "unknown") putOff.set([...skipped, trust.folder]);
    else await decideTrust(context, trust, level);
    reload();
    session.focusComposer();
  }
  async function use(model: string) {
    await changeModel(context, { model });
    setConnected(true);
    session.focusComposer();
  }
  const hasNewCommands = trust.level === "trusted" && !trust.confirmed && trust.runs.length > 0;
  const isUndecided = trust.level === "unknown" || hasNewCommands;
  if (session.isUnused && isUndecided && !skipped.includes(trust.folder))
    return (
      <Step icon="shield" title={trustTexts.title()}>
        <TrustQuestion trust={trust} isBrief onAnswer={answer} />
      </Step>
    );
  if (!provider || isConnected || (provider.hasKey && !isUnderWay)) return null;
  return (
    <Step icon="key" title={texts.connect()}>
      <p class="muted small">{texts.connectHint()}</p>
      <div class="stack" onSubmit={() => setUnderWay(true)}>
        <ModelSetup cwd={cwd} initial={provider.name} onModel={use} />
      </div>
    </Step>
  );
}

export const Steps = () => (
  <>
    <Missing />
    {useSession().session.isUnused && <ProjectMenu />}
  </>
);
