import { useState } from "preact/hooks";
import { OrcaError, type Result, confirm } from "#protocol/core";
import { texts as shared } from "#protocol/messages/app/settings";
import { providerTexts as texts } from "#protocol/messages/app/settings/providers";
import { keyStoreTexts } from "#protocol/messages/common/key-store";
import { Loaded, useApp } from "../app/index.ts";
import { Badge, Button, List, Section, TextField, showDialog } from "../ui/index.ts";
import { changing, useListing, useSettings } from "./context.ts";
import { FormDialog, Item } from "./parts.tsx";

type Provider = Result<"model/list">["providers"][number] &
  Partial<Result<"auth/list">["providers"][number]>;

function KeyDialog({ provider, close }: { provider: Provider; close: () => void }) {
  const app = useApp();
  const { name, overriddenBy: source } = provider;
  const [key, setKey] = useState("");
  async function save() {
    const params = { provider: name, key, env: app.env };
    const { inKeyStore, path, warnings } = await app.client.request("auth/save", params);
    app.notify(
      inKeyStore
        ? keyStoreTexts.savedInKeyStore({ provider: name })
        : texts.savedInFile({ name, path }),
    );
    for (const warning of warnings) app.notify(warning, "warning");
  }
  return (
    <FormDialog
      title={texts.keyTitle({ name })}
      action={texts.tryAndSave()}
      submit={save}
      close={close}
    >
      <TextField
        type="password"
        label={texts.key()}
        hint={source && texts.overridden({ source })}
        autofocus
        mono
        value={key}
        onInput={setKey}
      />
    </FormDialog>
  );
}

function ProviderItem({ provider }: { provider: Provider }) {
  const { app, client, folderParams } = useSettings();
  const { name, keyVariable, hasKey, saved = false, overriddenBy: source } = provider;
  const askForKey = () =>
    void showDialog((close) => <KeyDialog provider={provider} close={close} />);
  async function removeKey() {
    const question = { title: texts.removeTitle({ name }), body: texts.removeBody() };
    if (!(await confirm(app, { ...question, action: shared.remove() }))) return;
    const removing = client.request("auth/save", { provider: name, env: app.env });
    for (const warning of (await changing(removing)).warnings) app.notify(warning, "warning");
  }
  async function test() {
    const asking = client.request("model/list", { ...folderParams, provider: name });
    const { providers } = await app.waitFor(texts.testing({ name }), asking);
    const { models = [], error } = providers.find((each) => each.name === name) ?? {};
    if (error) throw new OrcaError(error);
    app.notify(texts.works({ name, count: models.length }), "success");
  }
  return (
    <Item
      name={name}
      badges={
        <>
          {saved && <Badge tone={source ? "muted" : "success"}>{texts.saved()}</Badge>}
          {source && <Badge tone="success">{texts.from({ source })}</Badge>}
          {!keyVariable && <Badge>{texts.needsNone()}</Badge>}
        </>
      }
      actions={
        !hasKey && (
          <Button small aria-label={texts.addKeyFor({ name })} onClick={askForKey}>
            {texts.addKey()}
          </Button>
        )
      }
      menu={[
        hasKey && { label: texts.test(), icon: "refresh", run: test },
        hasKey &&
          keyVariable !== undefined && {
            label: saved ? texts.replaceKey() : texts.addKey(),
            icon: "key",
            run: askForKey,
          },
        saved && { label: texts.removeKey(), icon: "trash", danger: true, run: removeKey },
      ]}
    />
  );
}

export function Providers() {
  const { client, folderParams } = useSettings();
  const request = useListing(async (): Promise<Provider[]> => {
    const [{ providers }, keys] = await Promise.all([
      client.persist("model/list", { ...folderParams, offline: true }),
      client.persist("auth/list", folderParams),
    ]);
    return providers.map((provider) => ({
      ...provider,
      ...keys.providers.find(({ name }) => name === provider.name),
    }));
  }, [folderParams.cwd]);
  return (
    <Section title={texts.title()} hint={texts.hint()}>
      <Loaded request={request}>
        {(providers) => (
          <List boxed>
            {providers.map((provider) => (
              <ProviderItem key={provider.name} provider={provider} />
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
