import { modelAt } from "#protocol/actions/first-run";
import { modelChoices } from "#protocol/actions/model-choice";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/setup";
import type { App } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { askForKey } from "./settings.ts";

/** For a first run without a key for the default provider: another provider, its key and its model. */
export async function setUpProvider(app: App): Promise<void> {
  const { client, folderParams } = app;
  const all = await client.request("model/list", { ...folderParams, offline: true });
  const provider = await pick(app, {
    title: texts.providerTitle(),
    items: () => all.providers,
    row: ({ name, keyVariable }) => ({ label: name, detail: keyVariable ?? texts.needsNoKey() }),
  });
  if (!provider) return;
  const { name, hasKey } = provider;
  if (!hasKey && !(await askForKey(app, name))) return setUpProvider(app);

  const asking = client.request("model/list", { ...folderParams, provider: name });
  const { providers, defaultModel } = await app.waitFor(
    texts.askingForModels({ provider: name }),
    asking,
  );
  const failure = providers.find(({ error }) => error)?.error;
  if (failure) app.notify(failure, "warning");
  const model = await pick(app, {
    title: texts.modelTitle(),
    items: () => modelChoices(providers).map(({ label, detail }) => ({ label, detail })),
    row: (offer) => offer,
    isInitial: ({ label }) => label === defaultModel,
    fromQuery: (id) => ({
      label: modelAt(name, id),
      detail: keyHints.useThisName(),
    }),
    empty: texts.typeModel(),
  });
  if (model) await app.setConfig("model", model.label);
}
