import { dollars } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/models";
import { command, json, word } from "../command.ts";
import { note, printListing, warn } from "../output.ts";

const priceOf = (usd: number | undefined) => (usd === undefined ? "?" : dollars(usd));

export const models = command({
  operands: { provider: word(texts.providerHelp) },
  flags: { json },
  async run({ provider, json }, context) {
    const { folderParams } = context;
    const { defaultModel, providers } = await context.request("model/list", {
      ...folderParams,
      provider,
    });
    const offered = providers.flatMap(({ name, models = [] }) =>
      models.map((model) => ({ ...model, provider: name, isDefault: model.name === defaultModel })),
    );
    const failures = providers.flatMap(({ error }) => error ?? []);
    for (const failure of failures) warn(failure);
    printListing(offered, {
      json,
      empty: texts.modelsEmpty(),
      columns: [
        [heads.model(), ({ name, isDefault }) => (isDefault ? texts.default({ name }) : name)],
        [heads.context(), ({ contextWindow }) => contextWindow.toLocaleString("en-US")],
        [heads.images(), ({ supportsImages }) => (supportsImages ? texts.yes() : texts.no())],
        [heads.inputPrice(), ({ price }) => priceOf(price?.input)],
        [heads.cachedPrice(), ({ price }) => priceOf(price?.cacheHit)],
        [heads.outputPrice(), ({ price }) => priceOf(price?.output)],
      ],
    });
    const keyless = providers.filter(({ hasKey }) => !hasKey).map(({ name }) => name);
    if (!json && provider === undefined && keyless.length > 0)
      note(texts.keyless({ providers: keyless.join(", ") }));
    return offered.length === 0 && failures.length > 0 ? 1 : 0;
  },
});
