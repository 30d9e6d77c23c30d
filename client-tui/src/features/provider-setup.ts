import type { App } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { offersOf } from "./models.ts";
import { askForKey } from "./settings.ts";

/** For a first run without a key for the default provider: another provider, its key and its model. */
export async function setUpProvider(app: App): Promise<void> {
  const { client, site } = app;
  const all = await client.request("model/list", { ...site, offline: true });
  const provider = await pick(app, {
    title: "Choose a provider",
    items: () => all.providers,
    row: ({ name, keyVariable }) => ({ label: name, detail: keyVariable ?? "needs no key" }),
  });
  if (!provider) return;
  const { name, hasKey } = provider;
  if (!hasKey && !(await askForKey(app, name))) return setUpProvider(app);

  const asking = client.request("model/list", { ...site, provider: name });
  const { providers, defaultModel } = await app.waitFor(`Asking ${name} for its models`, asking);
  const failure = providers.find(({ error }) => error)?.error;
  if (failure) app.notify(failure, "warning");
  const model = await pick(app, {
    title: "Choose a model",
    items: () => offersOf(providers),
    row: (offer) => ({ label: offer.name, detail: offer.facts }),
    isInitial: (offer) => offer.name === defaultModel,
    fromQuery: (id) => ({
      name: id.startsWith(`${name}/`) ? id : `${name}/${id}`,
      facts: "use this name",
    }),
    empty: "Type the model's name.",
  });
  if (model) await app.setConfig("model", model.name);
}
