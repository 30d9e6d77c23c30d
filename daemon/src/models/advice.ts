import { ErrorCode, OrcaError } from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import type { Phrase } from "../base/phrases.ts";
import type { Config } from "../config/schema.ts";
import { DEEPSEEK, howToGiveKey, providerNamed } from "./endpoint.ts";
import { usersWindow } from "./facts.ts";
import type { Access, ModelInfo, Models } from "./types.ts";

/** What the user should know of a new session's model. */
export function modelAdvice(model: ModelInfo, wasNamed: boolean, config: Config): Phrase[] {
  const { name, provider } = model;
  if (!wasNamed && provider !== DEEPSEEK) return [modelMessages.firstWithKey({ name, provider })];
  if (
    provider === DEEPSEEK &&
    !name.startsWith(DEEPSEEK) &&
    !config.providers?.[DEEPSEEK] &&
    !config.base_url
  )
    return [modelMessages.goesToDeepSeek({ name })];
  if (provider === "ollama" && usersWindow(name, config) === undefined)
    return [modelMessages.ollamaWindow({ quotedName: JSON.stringify(name) })];
  return [];
}

/** A supervisor's failure stops nothing, so a wrong name would show only when the work is done. */
export function checkSupervisor(given: string | undefined, models: Models, access: Access): void {
  if (given === undefined || given === "off") return;
  const { provider, price, hasKey } = models.describe(given, access);
  if (!given.includes("/") && !price) {
    throw new OrcaError(modelMessages.unknownSupervisor({ name: given }), ErrorCode.config);
  }
  // The terminal UI asks for the default provider's key once the session is open.
  if (!hasKey && provider !== DEEPSEEK) {
    const advice = howToGiveKey(providerNamed(provider, access.config));
    throw new OrcaError(
      modelMessages.supervisorLacksKey({ name: given, advice }),
      ErrorCode.config,
    );
  }
}
