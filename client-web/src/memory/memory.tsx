import { useState } from "preact/hooks";
import { type Fact, ago, confirm, messageOf, shortened } from "#protocol/core";
import { texts } from "#protocol/messages/app/memory";
import { Loaded } from "../app/index.ts";
import { changing, useListing, useReloadWithSessions, useSettings } from "../settings/context.ts";
import { Item, None } from "../settings/parts.tsx";
import { Button, Form, IconButton, List, Section, Segmented, TextField } from "../ui/index.ts";

function NewFact() {
  const { client, folderParams, project } = useSettings();
  const [text, setText] = useState("");
  const [scope, setScope] = useState<Fact["scope"]>(project ? "project" : "user");
  const [error, setError] = useState<string>();
  async function add() {
    try {
      await changing(client.request("memory/add", { ...folderParams, text, scope }));
      setText("");
      setError(undefined);
    } catch (fault) {
      setError(messageOf(fault));
    }
  }
  return (
    <Form onSubmit={add}>
      <TextField
        label={texts.fact()}
        hideLabel
        placeholder={texts.fact()}
        error={error}
        value={text}
        onInput={setText}
      />
      <div class="row">
        <div class="grow">
          {project ? (
            <Segmented
              label={texts.scope()}
              value={scope}
              options={(["project", "user"] as const).map((value) => ({
                value,
                label: texts[value](),
              }))}
              onChange={setScope}
            />
          ) : (
            <p class="faint small">{texts.chooseProject()}</p>
          )}
        </div>
        <Button variant="primary" type="submit">
          {texts.remember()}
        </Button>
      </div>
    </Form>
  );
}

function FactItem({ fact: { id, text, scope, learned, createdAt } }: { fact: Fact }) {
  const { app, client, folderParams } = useSettings();
  async function forget() {
    if (await confirm(app, { title: texts.forgetTitle(), body: text, action: texts.forget() }))
      await changing(client.request("memory/forget", { cwd: folderParams.cwd, id }));
  }
  const label = texts.forgetNamed({ text: shortened(text, 60) });
  return (
    <Item
      name={text}
      detail={(learned ? texts.learned : texts.written)({
        scope: texts[scope](),
        when: ago(createdAt),
      })}
      actions={<IconButton small icon="trash" label={label} onClick={forget} />}
    />
  );
}

export function Memory() {
  const { client, folderParams } = useSettings();
  const { cwd } = folderParams;
  const request = useListing(() => client.persist("memory/list", { cwd }), [cwd]);
  useReloadWithSessions(request);
  return (
    <Section title={texts.title()} hint={texts.hint()}>
      <NewFact />
      <Loaded request={request}>
        {({ facts }) =>
          facts.length === 0 ? (
            <None>{texts.none()}</None>
          ) : (
            <List boxed>
              {facts.toReversed().map((fact) => (
                <FactItem key={fact.id} fact={fact} />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}
