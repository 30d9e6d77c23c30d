import type { Settings } from "#protocol";
import {
  changeModel,
  effortChoices,
  effortNamed,
  modelChoices,
} from "#protocol/actions/model-choice";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { heads } from "#protocol/messages/common/heads";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { type Choice, choose } from "../panels/choice.ts";
import { pick } from "../panels/picker.ts";
import { muted, span } from "../text/styled.ts";

type Offer = Choice<string> & { group?: string };

const chooseEffort = ({ app, session }: Context, cancelLabel?: string) =>
  choose(app, {
    title: conversationTexts.effort(),
    choices: effortChoices(),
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
      offers.some(({ value }) => value === current)
        ? offers
        : [{ value: current, label: current }, ...offers],
    row: ({ value, label, detail, group }) => ({
      id: value,
      label: [span(label), muted(value === current ? " ✓" : "")],
      detail,
      group,
    }),
    isInitial: ({ value }) => value === current,
    fromQuery: (value) => ({ value, label: value, detail: keyHints.useThisName() }),
    watch(reload) {
      app.attempt(async () => {
        const { providers } = await client.request("model/list", app.folderParams);
        const failures = providers.flatMap(({ name, error }) =>
          error ? [`${name}: ${error}`] : [],
        );
        if (failures.length > 0) app.notify(failures.join("\n"), "warning");
        offers = modelChoices(providers);
        reload();
      });
      return () => {};
    },
  });
  return picked?.value;
}

async function apply(context: Context, { model, effort }: Partial<Settings>): Promise<void> {
  await changeModel(context, { model, effort });
  // A flag of this terminal must not outlast the user's later choice.
  Object.assign(context.app.options.settings, model && { model }, effort && { effort });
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
