import { ErrorCode, OrcaError } from "#protocol";
import type { Config } from "../config/schema.ts";
import { DEEPSEEK, howToGiveKey, providerNamed } from "./endpoint.ts";
import { usersWindow } from "./facts.ts";
import type { Access, ModelInfo, Models } from "./types.ts";

/** What the user should know of a new session's model. */
export function modelAdvice(model: ModelInfo, wasNamed: boolean, config: Config): string[] {
  const { name, provider } = model;
  if (!wasNamed && provider !== DEEPSEEK)
    return [
      `Using ${name}, because ${provider} is the first provider with a key. Choose with --model, or set model in config.toml.`,
    ];
  if (
    provider === DEEPSEEK &&
    !name.startsWith(DEEPSEEK) &&
    !config.providers?.[DEEPSEEK] &&
    !config.base_url
  )
    return [
      `${name} names no provider, so it goes to DeepSeek. For another, write PROVIDER/${name}; \`orca models\` lists them.`,
    ];
  if (provider === "ollama" && usersWindow(name, config) === undefined)
    return [
      `Ollama silently drops what does not fit its context length. Set that length as context_window under [models.${JSON.stringify(name)}], so that Orca compacts in time.`,
    ];
  return [];
}

/** A supervisor's failure stops nothing, so a wrong name would show only when the work is done. */
export function checkSupervisor(given: string | undefined, models: Models, access: Access): void {
  if (given === undefined || given === "off") return;
  const { provider, price, hasKey } = models.describe(given, access);
  if (!given.includes("/") && !price) {
    throw new OrcaError(
      `The supervisor "${given}" is no model that Orca knows. Write PROVIDER/MODEL for any other; \`orca models\` lists them.`,
      ErrorCode.config,
    );
  }
  // The terminal UI asks for the default provider's key once the session is open.
  if (!hasKey && provider !== DEEPSEEK) {
    const advice = howToGiveKey(providerNamed(provider, access.config));
    throw new OrcaError(
      `There is no API key for the supervisor ${given}. ${advice}`,
      ErrorCode.config,
    );
  }
}
