// The keys that name a model. A wrong one is found out only later, and then fails every session.
import { modelMessages } from "#protocol/messages/daemon/models";
import { type Phrase, joined, phraseOf } from "../../../base/phrases.ts";
import type { ConfigFile } from "../../../config/schema.ts";
import { configError } from "../../../config/toml.ts";
import { DEEPSEEK, targetOf } from "../../../models/endpoint.ts";
import type { Access, Models } from "../../../models/types.ts";

/** Each key with the model that it names. */
export const modelsNamedIn = ({ model, roles = {} }: ConfigFile): [string, string][] => [
  ...(model === undefined ? [] : [["model", model] satisfies [string, string]]),
  ...Object.entries(roles).map(([role, name]): [string, string] => [`roles.${role}`, name]),
];

export function faultOfName(name: string, access: Access): Phrase | undefined {
  try {
    targetOf(name, access);
    return undefined;
  } catch (error) {
    return phraseOf(error);
  }
}

/**
 * Throws for an unknown provider, and for another vendor's model named without its provider.
 * DeepSeek is asked only if `mayAsk`: without the client's environment, its key could go to the wrong address.
 */
export async function checkModel(
  given: string,
  models: Models,
  access: Access,
  mayAsk: boolean,
): Promise<void> {
  const { name } = targetOf(given, access);
  if (given.includes("/") || name.startsWith("deepseek-")) return;
  let failure: Phrase | undefined;
  if (mayAsk && !models.wasOffered(name)) {
    await models.offeredBy(DEEPSEEK, access).catch((error: unknown) => {
      failure = modelMessages.deepSeekListFailed({ cause: phraseOf(error) });
    });
  }
  if (models.wasOffered(name)) return;
  throw configError(joined([modelMessages.notDeepSeeks({ name }), failure]));
}
