import type { Config } from "../config/schema.ts";
import { DEEPSEEK } from "./endpoint.ts";
import { usersWindow } from "./facts.ts";
import type { ModelInfo } from "./types.ts";

/** What the user should know of a new session's model. */
export function modelAdvice(model: ModelInfo, wasNamed: boolean, config: Config): string[] {
  const { name, provider } = model;
  if (!wasNamed && provider !== DEEPSEEK)
    return [
      `Using ${name}, because ${provider} is the first provider with a key. Choose with --model, or set model in config.toml.`,
    ];
  if (provider === "ollama" && usersWindow(name, config) === undefined)
    return [
      `Ollama silently drops what does not fit its context length. Set that length as context_window under [models.${JSON.stringify(name)}], so that Orca compacts in time.`,
    ];
  return [];
}
