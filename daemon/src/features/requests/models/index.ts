// What the providers offer, for `orca models`, `/model` and the first run.
import type { Result } from "#protocol";
import { phraseOf } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import { loadConfig } from "../../../config/load.ts";
import { hasKey, providerNamed, providerNames } from "../../../models/endpoint.ts";
import type { Access, Models } from "../../../models/types.ts";
import type { Feature } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";

type Listing = Worded<Result<"model/list">["providers"][number]>;

/** A local preset has no key to show that it is in use, so it is asked only if the config names it. */
function isInUse(name: string, access: Access): boolean {
  const { config } = access;
  const provider = providerNamed(name, config);
  if (!hasKey(provider, access)) return false;
  const named = [config.model, ...Object.values(config.roles ?? {})];
  const isLocal = provider.isPreset && !provider.api_key_env;
  return !isLocal || named.some((model) => model?.startsWith(`${name}/`));
}

export function modelLists(models: Models, home: string): Feature {
  async function listingOf(name: string, access: Access, asks: boolean): Promise<Listing> {
    const provider = providerNamed(name, access.config);
    const listing = { name, keyVariable: provider.api_key_env, hasKey: hasKey(provider, access) };
    if (!asks) return listing;
    try {
      const offered = (await models.offeredBy(name, access)).map(
        ({ name, contextWindow, supportsImages, price }) => ({
          name,
          contextWindow,
          supportsImages,
          price,
        }),
      );
      return { ...listing, models: offered };
    } catch (error) {
      return { ...listing, error: phraseOf(error) };
    }
  }

  return {
    methods: {
      async "model/list"({ cwd, env: given, provider: only, offline }, peer) {
        const env = await peer.environment(given);
        const access = { env, config: loadConfig({ home, cwd: existingFolder(cwd), env }) };
        if (only !== undefined) providerNamed(only, access.config);
        const asks = (name: string) =>
          !offline && (only === undefined ? isInUse(name, access) : name === only);
        const providers = await Promise.all(
          providerNames(access.config).map((name) => listingOf(name, access, asks(name))),
        );
        return { defaultModel: models.describe(undefined, access).name, providers };
      },
    },
  };
}
