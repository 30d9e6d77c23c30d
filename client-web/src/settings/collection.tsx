// Keys that hold any number of entries, such as providers and hooks.
import { useState } from "preact/hooks";
import { OrcaError, type SettingField, isObject } from "#protocol/core";
import { texts } from "#protocol/messages/app/settings";
import { origins } from "#protocol/messages/common/states/origin";
import { Badge, Button, List, Section, showDialog } from "../ui/index.ts";
import { type Form, useSettings } from "./context.ts";
import { Control } from "./control.tsx";
import { FormDialog, Item, None, removal } from "./parts.tsx";
import { entryOf, shownValue, textOf, valueAt } from "./values.ts";

interface EntryProps {
  title: string;
  fields: SettingField[];
  /** They start out folded away. */
  more?: SettingField[];
  entry?: unknown;
  save: (entry: Record<string, unknown>) => Promise<unknown>;
}

function EntryDialog(props: EntryProps & { close: () => void }) {
  const { title, fields, more = [], entry, save, close } = props;
  const all = [...fields, ...more];
  const [typed, setTyped] = useState(() =>
    Object.fromEntries(
      all.map(({ key, required, values }) => [
        key,
        textOf(valueAt(entry, key) ?? (required ? values?.[0] : undefined)),
      ]),
    ),
  );
  const controlOf = (field: SettingField) => (
    <Control
      key={field.key}
      field={field}
      autofocus={field === fields[0]}
      text={typed[field.key] ?? ""}
      onInput={(text) => setTyped((before) => ({ ...before, [field.key]: text }))}
    />
  );
  return (
    <FormDialog
      title={title}
      close={close}
      action={entry ? texts.save() : texts.add()}
      submit={async () => await save(entryOf(all, typed))}
    >
      {fields.map(controlOf)}
      {more.length > 0 && (
        <details class="settings-more">
          <summary>{texts.moreOptions()}</summary>
          <div class="stack">{more.map(controlOf)}</div>
        </details>
      )}
    </FormDialog>
  );
}

export const showEntryDialog = (props: EntryProps) =>
  showDialog((close) => <EntryDialog {...props} close={close} />);

const entriesIn = (value: unknown): [string, unknown][] =>
  Array.isArray(value) || isObject(value) ? Object.entries(value) : [];

export function Collection({ of }: { of: Form["collections"][number] }) {
  const { key, named, title, addTitle, help, fields } = of;
  const { app, client, config } = useSettings();
  const own = entriesIn(valueAt(config.layers.user, key));
  const projects = entriesIn(valueAt(config.layers.project, key));

  /** `id` is a name, or a place in the list. Without an entry, it removes. */
  function put(id: string, entry?: unknown): Promise<unknown> {
    const list = [...new Map([...own, [id, entry]]).values()].filter(Boolean);
    const change = named ? { key: `${key}."${id}"`, value: entry } : { key, value: list };
    return (named ? entry : list[0])
      ? client.request("config/set", change)
      : client.request("config/unset", { key: change.key });
  }
  function add() {
    const nameField = { key: "name", kind: "text", label: texts.name(), required: true } as const;
    return showEntryDialog({
      title: addTitle,
      fields: named ? [nameField, ...fields] : fields,
      save(entry) {
        if (!named) return put(String(own.length), entry);
        const { name: given, ...rest } = entry;
        const name = textOf(given);
        if (name.includes('"')) throw new OrcaError(texts.badName());
        if (own.some(([id]) => id === name)) throw new OrcaError(texts.nameTaken({ name }));
        return put(name, rest);
      },
    });
  }
  function describe(id: string, entry: unknown) {
    const facts = fields.flatMap(({ key: part, label }) => {
      const value = shownValue(valueAt(entry, part));
      return value ? { label, value } : [];
    });
    const name = named ? id : (facts.shift()?.value ?? id);
    return { name, detail: facts.map(texts.labelled).join(" · ") };
  }

  return (
    <Section
      title={title}
      hint={help}
      actions={
        <Button icon="plus" aria-label={addTitle} onClick={() => void add()}>
          {texts.add()}
        </Button>
      }
    >
      {own.length + projects.length === 0 ? (
        <None>{texts.noEntries()}</None>
      ) : (
        <List boxed>
          {own.map(([id, entry]) => {
            const { name, detail } = describe(id, entry);
            const edit = () =>
              showEntryDialog({ title: name, fields, entry, save: (next) => put(id, next) });
            return (
              <Item
                key={id}
                name={name}
                detail={detail}
                menu={[
                  { label: texts.edit(), icon: "pencil", run: edit },
                  removal(app, { name, body: detail }, () => put(id)),
                ]}
              />
            );
          })}
          {projects.map(([id, entry]) => (
            <Item
              key={`+${id}`}
              {...describe(id, entry)}
              badges={<Badge>{origins.project()}</Badge>}
            />
          ))}
        </List>
      )}
    </Section>
  );
}
