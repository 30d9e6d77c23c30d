import type { Environment } from "#protocol";
import type { Config, ProviderConfig } from "./schema.ts";

export const presetProviders: Record<string, ProviderConfig> = {
  deepseek: { api: "chat", base_url: "https://api.deepseek.com", api_key_env: "DEEPSEEK_API_KEY" },
  anthropic: {
    api: "anthropic",
    base_url: "https://api.anthropic.com",
    api_key_env: "ANTHROPIC_API_KEY",
  },
  openai: {
    api: "responses",
    base_url: "https://api.openai.com/v1",
    api_key_env: "OPENAI_API_KEY",
  },
  gemini: {
    api: "gemini",
    base_url: "https://generativelanguage.googleapis.com",
    api_key_env: "GEMINI_API_KEY",
  },
  openrouter: {
    api: "chat",
    base_url: "https://openrouter.ai/api/v1",
    api_key_env: "OPENROUTER_API_KEY",
  },
  xai: { api: "chat", base_url: "https://api.x.ai/v1", api_key_env: "XAI_API_KEY" },
  mistral: { api: "chat", base_url: "https://api.mistral.ai/v1", api_key_env: "MISTRAL_API_KEY" },
  groq: { api: "chat", base_url: "https://api.groq.com/openai/v1", api_key_env: "GROQ_API_KEY" },
  together: {
    api: "chat",
    base_url: "https://api.together.xyz/v1",
    api_key_env: "TOGETHER_API_KEY",
  },
  ollama: { api: "chat", base_url: "http://127.0.0.1:11434/v1" },
  lmstudio: { api: "chat", base_url: "http://127.0.0.1:1234/v1" },
  llamacpp: { api: "chat", base_url: "http://127.0.0.1:8080/v1" },
};

/** With no model set, that of the first of these providers that has a key is used. */
export const defaultModels: Record<string, string> = {
  deepseek: "deepseek-flash",
  anthropic: "claude-sonnet-5-6",
  openai: "gpt-5.6-terra",
  gemini: "gemini-flash-latest",
  openrouter: "openrouter/auto",
  xai: "grok-code-fast-1",
  mistral: "mistral-medium-latest",
  groq: "openai/gpt-oss-120b",
  together: "openai/gpt-oss-120b",
};

export const BRAVE_KEY_VARIABLE = "BRAVE_API_KEY";

/** The variables that hold a provider's key. Commands do not see them. */
export function keyVariables(config: Config): string[] {
  const providers = [...Object.values(presetProviders), ...Object.values(config.providers ?? {})];
  return [
    "ORCA_API_KEY",
    BRAVE_KEY_VARIABLE,
    ...providers.flatMap((provider) => provider.api_key_env ?? []),
  ];
}

/** Every provider key that a session could use, wherever it was given. */
export function keysToMask(config: Config, env: Environment): string[] {
  const fromEnvironment = keyVariables(config).map((name) => env[name]);
  const saved = [...Object.values(config.savedKeys), ...(config.keyStore?.known() ?? [])];
  const keys = [...fromEnvironment, ...saved, config.api_key];
  return keys.flatMap((key) => key?.trim() || []);
}
