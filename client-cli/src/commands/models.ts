import { dollars } from "#protocol";
import { command, json, word } from "../command.ts";
import { note, printListing, warn } from "../output.ts";

const priceOf = (usd: number | undefined) => (usd === undefined ? "?" : dollars(usd));

export const models = command({
  operands: { provider: word("Ask only this provider, such as ollama") },
  flags: { json },
  async run({ provider, json }, context) {
    const { site } = context;
    const { defaultModel, providers } = await context.request("model/list", { ...site, provider });
    const offered = providers.flatMap(({ name, models = [] }) =>
      models.map((model) => ({ ...model, provider: name, isDefault: model.name === defaultModel })),
    );
    const failures = providers.flatMap(({ error }) => error ?? []);
    for (const failure of failures) warn(failure);
    printListing(offered, {
      json,
      empty: "No provider listed a model.",
      columns: {
        MODEL: ({ name, isDefault }) => (isDefault ? `${name} (default)` : name),
        CONTEXT: ({ contextWindow }) => contextWindow.toLocaleString("en-US"),
        IMAGES: ({ supportsImages }) => (supportsImages ? "yes" : "no"),
        "IN/1M": ({ price }) => priceOf(price?.input),
        CACHED: ({ price }) => priceOf(price?.cacheHit),
        "OUT/1M": ({ price }) => priceOf(price?.output),
      },
    });
    const keyless = providers.filter(({ hasKey }) => !hasKey).map(({ name }) => name);
    if (!json && provider === undefined && keyless.length > 0)
      note(`Without a key: ${keyless.join(", ")}. \`orca login PROVIDER\` saves one.`);
    return offered.length === 0 && failures.length > 0 ? 1 : 0;
  },
});
