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

/** Changes the default of new sessions, and this one. A model that the daemon refuses changes neither. */
async function apply(context: Context, { model, effort }: Partial<Settings>): Promise<void> {
  const { app, client, sessionId, session } = context;
  if (!model && !effort) return;
  let failure: string | undefined;
  try {
    if (model) await app.setConfig("model", model);
    if (effort) await app.setConfig("reasoning_effort", effort);
  } catch (error) {
    failure = messageOf(error);
    const isNewModel = model && model !== session.state.settings.model;
    // A failure that names the file is no fault of the model's, which this session can still use.
    if (isNewModel && !failure.includes((await app.readConfig()).path)) throw error;
  }
  await client.request("session/update", { sessionId, model, effort });
  // A flag of this terminal must not outlast the user's later choice.
  Object.assign(app.options.settings, model && { model }, effort && { effort });
  if (failure) app.notify(`Changed for this session only: ${failure}`, "warning");
  else app.notify("Changed, and saved for new sessions.");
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
