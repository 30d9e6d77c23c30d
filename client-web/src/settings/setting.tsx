// A key of config.toml. Its control holds the user's own value, and what overrules that is said below.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type SettingField, confirmedMode, messageOf, modeChoices } from "#protocol/core";
import { texts } from "#protocol/messages/app/settings";
import { Badge, Button, List, Section } from "../ui/index.ts";
import { changing, useSettings } from "./context.ts";
import { Control } from "./control.tsx";
import { shownValue, textOf, valueAt, valueOf } from "./values.ts";

function Overrides({ field: { key, kind } }: { field: SettingField }) {
  const { layers } = useSettings().config;
  const project = shownValue(valueAt(layers.project, key));
  const environment = shownValue(valueAt(layers.environment, key));
  const fromProject = kind === "list" ? texts.addedByProject : texts.fromProject;
  return (
    <>
      {project && <Badge tone="accent">{fromProject({ value: project })}</Badge>}
      {environment && <Badge tone="warning">{texts.fromEnvironment({ value: environment })}</Badge>}
    </>
  );
}

function Setting({ field }: { field: SettingField }) {
  const { app, client, folderParams, config } = useSettings();
  const { key, label } = field;
  const own = valueAt(config.layers.user, key);
  const saved = textOf(own);
  const row = useRef<HTMLLIElement>(null);
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<string>();
  useLayoutEffect(() => setDraft(undefined), [saved]);
  const modeOf = (name: unknown) =>
    key === "mode" ? modeChoices.find(({ value }) => value === name) : undefined;

  async function save(text: string) {
    setDraft(text);
    const mode = modeOf(text)?.value;
    if (mode && !(await confirmedMode(app, mode))) return setDraft(undefined);
    try {
      const value = valueOf(field, text);
      await changing<unknown>(
        value === undefined
          ? client.request("config/unset", { key })
          : client.request("config/set", { ...folderParams, key, value }),
      );
      setError(undefined);
    } catch (fault) {
      setError(messageOf(fault));
      // A switch or a menu must not show what was refused.
      if (field.kind === "flag" || field.kind === "choice") setDraft(undefined);
    }
  }
  function reset() {
    row.current?.querySelector<HTMLElement>(".input, .switch")?.focus();
    return save("");
  }

  const usual = shownValue(field.default);
  return (
    <li ref={row} class="setting">
      <Control
        field={field}
        text={draft ?? saved}
        hint={modeOf(own ?? field.default)?.detail}
        error={error}
        onInput={setDraft}
        onCommit={save}
      />
      <div class="setting-source row wrap">
        <code>{key}</code>
        {own === undefined ? (
          usual && <span>{texts.isDefault()}</span>
        ) : (
          <span>{usual ? texts.yoursOverDefault({ value: usual }) : texts.yours()}</span>
        )}
        {(own !== undefined || error) && (
          <Button variant="ghost" aria-label={texts.resetNamed({ label })} onClick={reset}>
            {texts.reset()}
          </Button>
        )}
        <Overrides field={field} />
      </div>
    </li>
  );
}

export const Group = ({ title, fields }: { title: string; fields: SettingField[] }) => (
  <Section title={title}>
    <List boxed>
      {fields.map((field) => (
        <Setting key={field.key} field={field} />
      ))}
    </List>
  </Section>
);
