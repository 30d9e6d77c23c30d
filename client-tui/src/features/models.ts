import {
  type Effort,
  OrcaError,
  type Result,
  type Settings,
  dataOf,
  dollars,
  messageOf,
  tokens,
} from "#protocol";
import { heads } from "#protocol/messages/common/heads";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/settings";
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

const efforts = (): Choice<Effort>[] => [
  { value: "low", label: "low", detail: texts.lowEffort() },
  { value: "high", label: "high", detail: texts.highEffort() },
  { value: "max", label: "max", detail: texts.maxEffort() },
];

export const offersOf = (providers: Providers): Offer[] =>
  providers.flatMap(({ name: provider, models = [] }) =>
    models.map(({ name, contextWindow, price }) => ({
      name,
      provider,
      facts: [
        texts.contextWindow({ count: tokens(contextWindow) }),
        ...(price
          ? [texts.price({ input: dollars(price.input), output: dollars(price.output) })]
          : []),
      ].join(" · "),
    })),
  );

function effortNamed(name: string): Effort {
  const effort = efforts().find(({ value }) => value === name)?.value;
  if (!effort) throw new OrcaError(texts.unknownEffort());
  return effort;
}

const chooseEffort = ({ app, session }: Context, cancelLabel?: string) =>
  choose(app, {
    title: texts.effortTitle(),
    choices: efforts(),
    initial: session.state.settings.effort,
    cancelLabel,
  });

/** Opens at once with the present model. The providers' lists join it as they answer. */
async function pickModel({ app, client, session }: Context): Promise<string | undefined> {
  const current = session.state.settings.model;
  let offers: Offer[] = [];
  const picked = await pick<Offer>(app, {
    title: heads.model(),
    items: () =>
      offers.some(({ name }) => name === current) ? offers : [{ name: current }, ...offers],
    row: ({ name, provider, facts }) => ({
      id: name,
      label: [span(name), muted(name === current ? " ✓" : "")],
      detail: facts,
      group: provider,
    }),
    isInitial: ({ name }) => name === current,
    fromQuery: (name) => ({ name, facts: keyHints.useThisName() }),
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
    // A file that cannot be saved is no fault of the model's, which this session can still use.
    if (isNewModel && dataOf(error) !== "notSaved") throw error;
  }
  await client.request("session/update", { sessionId, model, effort });
  // A flag of this terminal must not outlast the user's later choice.
  Object.assign(app.options.settings, model && { model }, effort && { effort });
  if (failure) app.notify(texts.changedForSession({ cause: failure }), "warning");
  else app.notify(texts.changed());
}

export const models: Extension = {
  commands: {
    async model(context, argument) {
      const [name, effort] = argument.split(/\s+/);
      if (name)
        return apply(context, { model: name, effort: effort ? effortNamed(effort) : undefined });
      const model = await pickModel(context);
      if (model)
        await apply(context, { model, effort: await chooseEffort(context, keyHints.keep()) });
    },
    effort: async (context, name) =>
      apply(context, { effort: name ? effortNamed(name) : await chooseEffort(context) }),
  },
};
