import { OrcaError, type Result, confirm } from "#protocol/core";
import { texts as shared } from "#protocol/messages/app/settings";
import { providerTexts as texts } from "#protocol/messages/app/settings/providers";
import { buttons } from "#protocol/messages/common/buttons";
import { Loaded, useApp } from "../app/index.ts";
import { KeyForm, type SavedKey, whereSaved } from "../start/key-form.tsx";
import { Badge, Button, Callout, Dialog, List, Section, showDialog } from "../ui/index.ts";
import { announceChange, changing, useListing, useSettings } from "./context.ts";
import { Item } from "./parts.tsx";

type Provider = Result<"model/list">["providers"][number] &
  Partial<Result<"auth/list">["providers"][number]>;

function KeyDialog({ provider, close }: { provider: Provider; close: () => void }) {
  const app = useApp();
  const { name, overriddenBy: source } = provider;
  function onSaved(saved: SavedKey) {
    close();
    announceChange();
    app.notify(whereSaved(saved));
    for (const warning of saved.warnings) app.notify(warning, "warning");
  }
  return (
    <Dialog title={texts.keyTitle({ name })} onClose={() => close()}>
      {source && <Callout>{texts.overridden({ source })}</Callout>}
      <KeyForm provider={name} onSaved={onSaved} autofocus>
        <Button onClick={() => close()}>{buttons.cancel()}</Button>
      </KeyForm>
    </Dialog>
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
