import {
  type Effort,
  OrcaError,
  type Result,
  type Settings,
  dollars,
  messageOf,
  tokens,
} from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import { type Choice, choose } from "../panels/choice.ts";
import { pick } from "../panels/picker.ts";
import { muted, span } from "../text/styled.ts";

type Providers = Result<"model/list">["providers"];
interface Offer {
  name: string;
  provider?: string;
  facts?: string;
}

const efforts: Choice<Effort>[] = [
  { value: "low", label: "low", detail: "Fastest and cheapest" },
  { value: "high", label: "high", detail: "Thinks before most steps" },
  { value: "max", label: "max", detail: "Thinks for as long as it needs" },
];

export const offersOf = (providers: Providers): Offer[] =>
  providers.flatMap(({ name: provider, models = [] }) =>
    models.map(({ name, contextWindow, price }) => ({
      name,
      provider,
      facts: `${tokens(contextWindow)} context${price ? ` · ${dollars(price.input)} in, ${dollars(price.output)} out` : ""}`,
    })),
  );

function effortNamed(name: string): Effort {
  const effort = efforts.find(({ value }) => value === name)?.value;
  if (!effort) throw new OrcaError("The efforts are low, high and max.");
  return effort;
}

const chooseEffort = ({ app, session }: Context, cancelLabel?: string) =>
  choose(app, {
    title: "Reasoning effort",
    choices: efforts,
    initial: session.state.settings.effort,
    cancelLabel,
  });

/** Opens at once with the present model. The providers' lists join it as they answer. */
async function pickModel({ app, client, session }: Context): Promise<string | undefined> {
  const current = session.state.settings.model;
  let offers: Offer[] = [];
  const picked = await pick<Offer>(app, {
    title: "Model",
    items: () =>
      offers.some(({ name }) => name === current) ? offers : [{ name: current }, ...offers],
    row: ({ name, provider, facts }) => ({
      id: name,
      label: [span(name), muted(name === current ? " ✓" : "")],
      detail: facts,
      group: provider,
    }),
    isInitial: ({ name }) => name === current,
    fromQuery: (name) => ({ name, facts: "use this name" }),
    watch(reload) {
      app.attempt(async () => {
        const { providers } = await client.request("model/list", app.site);
        const failures = providers.flatMap(({ name, error }) =>
          error ? [`${name}: ${error}`] : [],
        );
        if (failures.length > 0) app.notify(failures.join("\n"), "warning");
        offers = offersOf(providers);
        reload();
      });
      return () => {};
    },
  });
  return picked?.name;
}

/** Another vendor's model, named without its provider, would be saved and fail every later session. */
async function refuseStrayName({ app, client }: Context, model: string): Promise<void> {
  if (/^(auto$|deepseek-)|\//.test(model)) return;
  const { providers } = await client.request("model/list", { ...app.site, provider: "deepseek" });
  if (offersOf(providers).some(({ name }) => name === model)) return;
  throw new OrcaError(
    `DeepSeek does not list "${model}". Put its provider first, as in PROVIDER/${model}.`,
  );
}

/** Changes this session, and the default of new ones. */
async function apply(context: Context, { model, effort }: Partial<Settings>): Promise<void> {
  const { app, client, sessionId, session } = context;
  if (!model && !effort) return;
  if (model && model !== session.state.settings.model) await refuseStrayName(context, model);
  await client.request("session/update", { sessionId, model, effort });
  // A flag of this terminal must not outlast the user's later choice.
  Object.assign(app.options.settings, model && { model }, effort && { effort });
  try {
    if (model) await client.request("config/set", { key: "model", value: model });
    if (effort) await client.request("config/set", { key: "reasoning_effort", value: effort });
    app.notify("Changed, and saved for new sessions.");
  } catch (error) {
    app.notify(`Changed for this session only: ${messageOf(error)}`, "warning");
  }
}

export const models: Extension = {
  commands: {
    async model(context, argument) {
      const [name, effort] = argument.split(/\s+/);
      if (name)
        return apply(context, { model: name, effort: effort ? effortNamed(effort) : undefined });
      const model = await pickModel(context);
      if (model) await apply(context, { model, effort: await chooseEffort(context, "keep") });
    },
    effort: async (context, name) =>
      apply(context, { effort: name ? effortNamed(name) : await chooseEffort(context) }),
  },
};
